package bert

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/tensorfile"
)

// modules lists, for each of our layers, the transformers library's that lie side by side in it.
var modules = map[string][]string{
	"pieces":           {"embeddings.word_embeddings"},
	"positions":        {"embeddings.position_embeddings"},
	"norm":             {"embeddings.LayerNorm"},
	"attention.qkv":    {"attention.self.query", "attention.self.key", "attention.self.value"},
	"attention.mix":    {"attention.output.dense"},
	"attention.norm":   {"attention.output.LayerNorm"},
	"feedforward.in":   {"intermediate.dense"},
	"feedforward.out":  {"output.dense"},
	"feedforward.norm": {"output.LayerNorm"},
	"pooler":           {"pooler.dense"},
}

const segmentTable = "embeddings.token_type_embeddings.weight"

// Owns reports whether a parameter is BERT's.
func Owns(w *nn.Param) bool { return strings.HasPrefix(w.Name, "bert.") }

// place splits a name such as "bert.3.attention.mix.bias". The layer is -1 outside the numbered ones.
func place(w *nn.Param) (layer int, module, kind string) {
	dot := strings.LastIndexByte(w.Name, '.')
	module, kind = w.Name[len("bert."):dot], w.Name[dot+1:]
	number, rest, _ := strings.Cut(module, ".")
	if layer, err := strconv.Atoi(number); err == nil {
		return layer, rest, kind
	}
	return -1, module, kind
}

// sources names the tensors that a parameter is made of, and gives the shape of each.
func sources(w *nn.Param) (names []string, shape []int) {
	layer, module, kind := place(w)
	for _, name := range modules[module] {
		if layer >= 0 {
			name = fmt.Sprint("encoder.layer.", layer, ".", name)
		}
		names = append(names, name+"."+strings.Replace(kind, "gain", "weight", 1))
	}
	switch width := w.Cols / len(names); {
	case w.Lookup:
		return names, []int{w.Rows, width}
	case kind == "weight":
		return names, []int{width, w.Rows}
	default:
		return names, []int{width}
	}
}

type weights struct{ *tensorfile.File }

// spelling returns a tensor's name in this file, which may have a prefix, and TensorFlow's words for a norm's parts.
func (f weights) spelling(name string) string {
	older := strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta").Replace(name)
	for _, spelled := range []string{"bert." + name, "bert." + older, older} {
		if f.Has(spelled) {
			return spelled
		}
	}
	return name
}

// lacksPooler is true of the pooler's parameters in a checkpoint that was saved without one. It then starts at random.
func (f weights) lacksPooler(w *nn.Param) bool {
	_, module, _ := place(w)
	return module == "pooler" && !f.Has(f.spelling("pooler.dense.weight"))
}

func (c *Checkpoint) checkTensors(f weights) error {
	for _, w := range c.Encoder().Params() {
		names, shape := sources(w)
		for _, name := range names {
			if err := f.Check(f.spelling(name), shape...); err != nil && !f.lacksPooler(w) {
				return err
			}
		}
	}
	if f.Has(f.spelling(fmt.Sprint("encoder.layer.", c.Layers, ".output.dense.weight"))) {
		return fmt.Errorf("it has more than the %d layers in %s", c.Layers, ConfigFile)
	}
	return f.Check(f.spelling(segmentTable), c.Segments, c.Hidden)
}

// Load gives BERT's parameters their values. If tuned is above 0, it freezes all that lie below so many top layers.
func (c *Checkpoint) Load(params []*nn.Param, tuned int) error {
	return c.withWeights(func(f weights) error {
		for _, w := range params {
			if !Owns(w) || f.lacksPooler(w) {
				continue
			}
			if err := c.load(f, w); err != nil {
				return fmt.Errorf("%s: %w", WeightsFile, err)
			}
			layer, module, _ := place(w)
			w.Frozen = tuned > 0 && layer < c.Layers-tuned && module != "pooler"
		}
		return nil
	})
}

func (c *Checkpoint) load(f weights, w *nn.Param) error {
	names, shape := sources(w)
	for part, name := range names {
		values, err := f.Read(f.spelling(name), shape...)
		if err != nil {
			return err
		}
		if w.Lookup {
			w.Data = values
			break
		}
		if part == 0 {
			w.Data = make([]float32, w.Rows*w.Cols)
		}
		kernel.Transpose(w.ColRange(part*shape[0], shape[0]), kernel.Matrix{Data: values, Rows: shape[0], Cols: w.Rows, Stride: w.Rows})
	}
	if _, module, _ := place(w); module != "positions" {
		return nil
	}
	// Every text is a first segment, so that embedding joins each place's.
	segments, err := f.Read(f.spelling(segmentTable), c.Segments, c.Hidden)
	for row := 0; row < w.Rows && err == nil; row++ {
		kernel.Add(w.Row(row), segments[:c.Hidden])
	}
	return err
}
