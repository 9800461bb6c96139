package detectortest

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/registry"
)

// How far a figure may move. Processors and engines round differently.
const (
	featureTolerance   = 1e-6
	float32Tolerance   = 1e-4
	quantizedTolerance = 0.05
)

// stage is one file of goldens.
type stage struct {
	name string
	// of returns nil where the stage has no part in a case.
	of        func(o observation) (json.RawMessage, error)
	tolerance func(quantized bool) float64
}

// stageOf leaves out the cases for which value is false.
func stageOf[T any](name string, tolerance func(bool) float64, value func(o observation) (T, bool)) stage {
	return stage{name, func(o observation) (json.RawMessage, error) {
		v, ok := value(o)
		if !ok {
			return nil, nil
		}
		return encode(v)
	}, tolerance}
}

func textStage[T any](name string, value func(t *registry.Trace) T) stage {
	return stageOf(name, exactly, func(o observation) (v T, _ bool) {
		if o.trace == nil || o.trace.Tokens == nil {
			return v, false
		}
		return value(o.trace), true
	})
}

func exactly(bool) float64 { return 0 }

func byPrecision(quantized bool) float64 {
	if quantized {
		return quantizedTolerance
	}
	return float32Tolerance
}

type callerFeatures struct {
	Profile *features.Profile `json:"profile"`
	Inputs  []float32         `json:"inputs,omitempty"`
}

type verdict struct {
	Label    detector.Label    `json:"label"`
	Action   detector.Action   `json:"action"`
	Language string            `json:"language,omitempty"`
	Reasons  []detector.Reason `json:"reasons,omitempty"`
	// KnownMiss means that the label is not the case's own.
	KnownMiss bool `json:"known_miss,omitempty"`
}

// stages are in the order in which they happen.
var stages = []stage{
	textStage("normalized", func(t *registry.Trace) string { return t.Normalized }),
	textStage("tokens", func(t *registry.Trace) []string { return t.Tokens }),
	textStage("ids", func(t *registry.Trace) []int32 { return t.IDs }),
	stageOf("features", func(bool) float64 { return featureTolerance }, func(o observation) (callerFeatures, bool) {
		f := callerFeatures{Profile: o.profile}
		if o.trace != nil {
			f.Inputs = o.trace.Features
		}
		return f, o.profile != nil
	}),
	stageOf("scores", byPrecision, func(o observation) (registry.Probabilities, bool) {
		round := func(p float64) float64 { return math.Round(p*1e6) / 1e6 }
		p := o.result.Probabilities
		return registry.Probabilities{Normal: round(p.Normal), Promo: round(p.Promo), Fraud: round(p.Fraud)}, true
	}),
	stageOf("verdicts", exactly, func(o observation) (verdict, bool) {
		r := o.result
		return verdict{r.Label, r.Action, r.Language, r.Reasons, o.Label != "" && o.Label != r.Label}, true
	}),
}

// agrees reports whether got has all that want does. Among figures it may have more, which a later release may add.
func agrees(want, got gjson.Result, tolerance float64) bool {
	switch {
	case want.Type != got.Type || want.IsArray() != got.IsArray():
		return false
	case want.IsArray():
		return slices.EqualFunc(want.Array(), got.Array(), func(a, b gjson.Result) bool { return agrees(a, b, tolerance) })
	case want.IsObject():
		wanted, given := want.Map(), got.Map()
		for key, value := range wanted {
			if !agrees(value, given[key], tolerance) {
				return false
			}
		}
		return len(wanted) > 0 && (tolerance > 0 || len(wanted) == len(given))
	case want.Type == gjson.Number:
		return math.Abs(want.Num-got.Num) <= tolerance*max(1, math.Abs(want.Num))
	}
	return want.Str == got.Str
}

// encode leaves < and > as they are, for people to read.
func encode[T any](value T) (json.RawMessage, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return json.RawMessage(strings.TrimSpace(out.String())), err
}
