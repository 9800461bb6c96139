package models

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// Format is the version of the bundles that Save writes, and the newest that Open reads.
const Format = 1

// maxWindow keeps one window's scratch space small.
const maxWindow = 4096

// Manifest is everything about a model but its vocabulary and weights.
type Manifest struct {
	registry.Info
	// A model has an Architecture, or else is an ONNX file of its user's.
	Architecture arch.Spec `json:"architecture,omitzero"`
	ONNX         *ONNX     `json:"onnx,omitempty"`
	Normalizer   int       `json:"normalizer"`
	Tokenizer    string    `json:"tokenizer"`
	// Window is the most tokens that the network reads at once. Longer text is read in
	// windows that overlap by half, and the one most like fraud gives the result.
	Window int `json:"window"`
	// Labels names the network's outputs.
	Labels      []string    `json:"labels"`
	Calibration Calibration `json:"calibration"`
}

// Calibration turns logits into probabilities: softmax(Scale*logit + Bias).
type Calibration struct {
	Scale float64   `json:"scale"`
	Bias  []float64 `json:"bias"`
}

// Uncalibrated returns the plain softmax.
func Uncalibrated(labels int) Calibration {
	return Calibration{Scale: 1, Bias: make([]float64, labels)}
}

// Apply sets one probability for each logit.
func (c Calibration) Apply(probabilities []float64, logits []float32) {
	for i, logit := range logits {
		probabilities[i] = c.Scale*float64(logit) + c.Bias[i]
	}
	top, sum := slices.Max(probabilities), 0.0
	for i, value := range probabilities {
		probabilities[i] = math.Exp(value - top)
		sum += probabilities[i]
	}
	for i := range probabilities {
		probabilities[i] /= sum
	}
}

// Check reports the first thing in the manifest that no model could run with.
func (m Manifest) Check() error {
	for _, word := range []string{m.Name, m.Version} {
		if word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return fmt.Errorf("the name and version must be printable text, not %q", word)
		}
	}
	labels := slices.Sorted(slices.Values(m.Labels))
	switch {
	case m.Normalizer != tokenize.NormalizerVersion:
		return fmt.Errorf("the model needs normalizer %d, and this dialsieve has %d: upgrade it or retrain", m.Normalizer, tokenize.NormalizerVersion)
	case (m.ONNX == nil) == (m.Architecture.Name == ""):
		return errors.New(`it needs either an "architecture" or an "onnx" section`)
	case m.Window < 2 || m.Window > maxWindow:
		return fmt.Errorf("the window is %d tokens: it must be from 2 to %d", m.Window, maxWindow)
	case !slices.Equal(labels, []string{"fraud", "normal"}) && !slices.Equal(labels, []string{"fraud", "normal", "promo"}):
		return fmt.Errorf("the labels are %q: they must be normal and fraud, with or without promo", m.Labels)
	case len(m.Calibration.Bias) != len(m.Labels) || !(m.Calibration.Scale > 0):
		return errors.New("the calibration needs a positive scale, and one bias for each label")
	}
	return m.Info.Check()
}
