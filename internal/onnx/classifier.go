package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Names says what a classifier's inputs and output are. Those that it lacks are empty.
type Names struct {
	// IDs are the tokens' ids, padded on the right: batch x length.
	IDs string `json:"ids"`
	// Lengths counts each row's tokens: batch.
	Lengths string `json:"lengths,omitempty"`
	// Mask is 1 for a token and 0 for padding, and Zeros is always 0: batch x length.
	Mask  string `json:"mask,omitempty"`
	Zeros string `json:"zeros,omitempty"`
	// The output is Logits or Probabilities: batch x labels, or batch x 1 for the second of two labels.
	Logits        string `json:"logits,omitempty"`
	Probabilities string `json:"probabilities,omitempty"`
	// Attention is a second output, where windows are joined by it: batch x 1.
	Attention string `json:"attention,omitempty"`
}

// Exported are the names in the files that dialsieve writes.
var Exported = Names{IDs: "ids", Lengths: "lengths", Logits: "logits"}

// Demands are what a model will ask of its graph.
type Demands struct {
	Tokens, Window, Labels, PaddingID int
	Attends                           bool
	// Values means that a window is the bits of exactly so many figures, and no ids.
	Values bool
}

// Classifier is a graph that is known to fit a model.
type Classifier struct {
	Names
	Demands
	File            []byte
	Inputs, Outputs []Port
	// OneAtATime means that the batch size is fixed. FixedLength is 0 where the length is dynamic.
	OneAtATime  bool
	FixedLength int
}

// Bind checks a file against the names and demands.
func Bind(file []byte, names Names, demands Demands) (*Classifier, error) {
	if names.IDs == "" || (names.Logits == "") == (names.Probabilities == "") {
		return nil, errors.New(`name its input as "ids", and its output as either "logits" or "probabilities"`)
	}
	if (names.Attention != "") != demands.Attends {
		return nil, errors.New(`a span of several windows and an "attention" output go together`)
	}
	o, err := readOutline(file)
	if err != nil {
		return nil, err
	}
	c := &Classifier{Names: names, Demands: demands, File: file}
	if err := c.bindInputs(o); err != nil {
		return nil, err
	}
	if rows := o.tableRows(c.IDs); rows > 0 && rows < c.Tokens {
		return nil, fmt.Errorf("its embedding has %d rows, and the vocabulary has %d tokens", rows, c.Tokens)
	}
	return c, c.bindOutput(o)
}

func (c *Classifier) bindInputs(o *outline) error {
	named := slices.DeleteFunc([]string{c.IDs, c.Lengths, c.Mask, c.Zeros}, func(name string) bool { return name == "" })
	for i, name := range named {
		p, err := findPort(o.inputs, name, "input")
		if err != nil {
			return err
		}
		if slices.Index(named, name) < i {
			return fmt.Errorf("input %q is named twice", name)
		}
		if err := c.addInput(p); err != nil {
			return fmt.Errorf("input %q %w", name, err)
		}
	}
	for _, p := range o.inputs {
		if !slices.Contains(named, p.Name) {
			return fmt.Errorf(`it also needs input %q: name that as "lengths", "mask" or "zeros"`, p.Name)
		}
	}
	return nil
}

func (c *Classifier) addInput(p Port) error {
	shape := []string{"batch", "length"}
	if p.Name == c.Lengths {
		shape = shape[:1]
	}
	switch {
	case p.Type.Size() == 0:
		return errors.New("is not a tensor of int64, int32 or float32")
	case len(p.Dims) != len(shape):
		return fmt.Errorf("has the shape %v, and must have %v", p.Dims, shape)
	case p.Dims[0].Size > 1:
		return fmt.Errorf("takes batches of exactly %d: export it with a dynamic batch size, or 1", p.Dims[0].Size)
	}
	c.Inputs, c.OneAtATime = append(c.Inputs, p), c.OneAtATime || p.Dims[0].Size == 1
	if len(shape) == 2 && p.Dims[1].Size > 0 {
		if c.FixedLength = p.Dims[1].Size; c.FixedLength != c.Window {
			return fmt.Errorf("takes exactly %d tokens, and the window is %d", c.FixedLength, c.Window)
		}
	}
	return nil
}

func (c *Classifier) bindOutput(o *outline) error {
	p, err := findPort(o.outputs, cmp.Or(c.Logits, c.Probabilities), "output")
	if err != nil {
		return err
	}
	if p.Type != Float32 || len(p.Dims) != 2 {
		return fmt.Errorf("output %q must be a float32 tensor of the shape [batch labels]", p.Name)
	}
	if p.Dims[1].Size == 0 {
		p.Dims[1].Size = c.Labels // The first run checks it.
	}
	if width := p.Dims[1].Size; width != c.Labels && (width != 1 || c.Labels != 2) {
		return fmt.Errorf("output %q has %d columns, and there are %d labels", p.Name, width, c.Labels)
	}
	if last := o.nodes[o.origin(p.Name)].kind; c.Logits != "" && (last == "Softmax" || last == "Sigmoid") {
		return fmt.Errorf(`output %q comes from a %s: name it as "probabilities"`, p.Name, last)
	}
	if c.Outputs = []Port{p}; c.Attends {
		p, err = findPort(o.outputs, c.Attention, "output")
		p.Dims = []Dim{Batch, {Size: 1}} // The first run checks it.
		c.Outputs = append(c.Outputs, p)
	}
	return err
}

// IgnoresPadding reports whether windows of different lengths can share a batch without changing each other's results.
func (c *Classifier) IgnoresPadding() bool {
	return c.Lengths != "" || c.Mask != "" || c.FixedLength > 0
}
