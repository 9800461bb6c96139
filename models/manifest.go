package models

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/fold"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// Format is the version of the bundles that Save writes, and the newest that Open reads.
const Format = 1

const maxBuckets = 1 << 22

// Manifest is everything about a model but its vocabulary and weights.
type Manifest struct {
	registry.Info
	// A model has an Architecture, or else is an ONNX file of its user's.
	Architecture arch.Spec           `json:"architecture,omitzero"`
	ONNX         *ONNX               `json:"onnx,omitempty"`
	Normalizer   int                 `json:"normalizer,omitempty"`
	Tokenizer    string              `json:"tokenizer,omitempty"`
	Dictionary   tokenize.Dictionary `json:"dictionary,omitzero"`
	// Buckets is the number of ids after the vocabulary's, which spell the words that it lacks.
	Buckets int `json:"buckets,omitempty"`
	fold.Reading
	// Inputs is a CDR model's, which has none of the fields for text.
	Inputs *features.Inputs `json:"inputs,omitempty"`
	// Labels names the network's logits.
	Labels      []string    `json:"labels"`
	Calibration Calibration `json:"calibration"`
	// Training is only for reports, and may be missing.
	Training Training `json:"training,omitzero"`
}

// Training is how the losses went, with one of each for every epoch.
type Training struct {
	// Losses are means over the varied rows that an epoch learned from.
	Losses []float64 `json:"losses"`
	// ValidationLosses are those of the held-out rows, after calibration.
	ValidationLosses []float64 `json:"validation_losses"`
	// KeptEpoch, counted from 1, gave the weights.
	KeptEpoch int `json:"kept_epoch"`
}

func (t Training) check() error {
	epochs := len(t.Losses)
	if len(t.ValidationLosses) != epochs || t.KeptEpoch < min(1, epochs) || t.KeptEpoch > epochs {
		return errors.New(`"training" needs both losses for each epoch, and one of those epochs as the kept one`)
	}
	if slices.ContainsFunc(slices.Concat(t.Losses, t.ValidationLosses), func(loss float64) bool { return math.IsNaN(loss) || math.IsInf(loss, 0) }) {
		return errors.New(`the losses in "training" must be finite`)
	}
	return nil
}

// Calibration turns logits into probabilities: softmax(Scale*logit + Bias).
type Calibration struct {
	Scale float64   `json:"scale"`
	Bias  []float64 `json:"bias"`
	// PromoWeight, unless it is 0, multiplies promotion's probability in working out fraud's, since scams pose
	// as offers and sources label the two loosely. Normal and promotion share what is left as they did before.
	PromoWeight float64 `json:"promo_weight,omitempty"`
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
	if err := cmp.Or(m.checkInput(), m.Training.check()); err != nil {
		return err
	}
	switch {
	case (m.ONNX == nil) == (m.Architecture.Name == ""):
		return errors.New(`it needs either an "architecture" or an "onnx" section`)
	case len(m.Labels) < 2 || len(slices.Compact(slices.Sorted(slices.Values(m.Labels)))) < len(m.Labels):
		return fmt.Errorf("the labels are %q: there must be two or more, all different", m.Labels)
	case len(m.Calibration.Bias) != len(m.Labels) || !(m.Calibration.Scale > 0):
		return errors.New("the calibration needs a positive scale, and one bias for each label")
	case !(m.Calibration.PromoWeight >= 0 && m.Calibration.PromoWeight <= 1):
		return errors.New("the calibration's weight of promotion must be from 0 to 1")
	case m.JudgesFraud():
		return m.Info.Check()
	case m.Thresholds != registry.Thresholds{}:
		return fmt.Errorf("the labels are %q: with thresholds they must be normal and fraud, with or without promo", m.Labels)
	}
	return m.Key.Check()
}

func (m Manifest) checkInput() error {
	switch isCDR := m.Modality == registry.CDR; {
	case isCDR != (m.Architecture.Recipe().Inputs != ""):
		return fmt.Errorf("the architecture %q cannot judge %.20s", m.Architecture.Name, m.Modality)
	case isCDR != (m.Inputs != nil), isCDR && (m.Reading != fold.Reading{} || !m.JudgesFraud()):
		return errors.New(`a cdr model, and no other, has "inputs" in place of a window, and judges fraud`)
	case isCDR:
		return m.Inputs.Check()
	case m.Normalizer != tokenize.NormalizerVersion:
		return fmt.Errorf("the model needs normalizer %d, and this dialsieve has %d: upgrade it or retrain", m.Normalizer, tokenize.NormalizerVersion)
	case m.Architecture.HasBERT() && m.Window > m.Architecture.BERT.Longest():
		return fmt.Errorf("the window is %d tokens, and its BERT reads at most %d", m.Window, m.Architecture.BERT.Longest())
	case m.Buckets < 0 || m.Buckets > maxBuckets:
		return fmt.Errorf("there are %d buckets: there must be from 0 to %d", m.Buckets, maxBuckets)
	}
	return m.Reading.Check()
}

// JudgesFraud reports whether the labels are normal and fraud, with or without promo. A model with
// others can be trained, evaluated and exported. It has no thresholds, and cannot be registered.
func (m Manifest) JudgesFraud() bool {
	labels := slices.Sorted(slices.Values(m.Labels))
	return slices.Equal(labels, []string{"fraud", "normal"}) || slices.Equal(labels, []string{"fraud", "normal", "promo"})
}

// LoadTokenizer returns the model's, with its dictionary. The vocabulary is nil while it is still to be learned.
func (m Manifest) LoadTokenizer(vocabulary *tokenize.Vocabulary) (tokenize.Tokenizer, error) {
	tokenizer, err := tokenize.Lookup(m.Tokenizer)
	if user, ok := tokenizer.(tokenize.VocabularyUser); ok && vocabulary != nil {
		tokenizer, err = user.Using(vocabulary)
	}
	if err != nil {
		return nil, err
	}
	return m.Dictionary.Apply(tokenizer)
}

func (m *Manifest) outputs() int { return m.Outputs(len(m.Labels)) }
