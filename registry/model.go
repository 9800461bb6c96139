package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/language"

	"github.com/dialsieve/dialsieve/features"
)

// Modality is the kind of input that a model judges.
type Modality string

// The modalities.
const (
	SMS  Modality = "sms"
	Call Modality = "call"
	// CDR is a caller's profile, from call detail records.
	CDR Modality = "cdr"
)

// Key is what a model is looked up by. Language is a BCP 47 base language, such as "en". For CDR it is empty.
type Key struct {
	Language string   `json:"language"`
	Modality Modality `json:"modality"`
}

// String returns the form "en-sms", or "cdr".
func (k Key) String() string { return strings.TrimPrefix(k.Language+"-"+string(k.Modality), "-") }

// Thresholds are the probabilities of fraud at which verdicts change.
type Thresholds struct {
	// Review is where the label Fraud and the action Review start.
	Review float64 `json:"review"`
	// Block is where the action Block starts. Zero means that nothing is blocked.
	Block float64 `json:"block,omitempty"`
}

// Check reports whether the thresholds are probabilities, in order.
func (t Thresholds) Check() error {
	if t.Review > 0 && t.Review <= 1 && (t.Block == 0 || (t.Block >= t.Review && t.Block <= 1)) {
		return nil
	}
	return fmt.Errorf("thresholds are review %v and block %v: they must have 0 < review <= block <= 1, or a block of 0", t.Review, t.Block)
}

// Info describes a model.
type Info struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Key
	Thresholds Thresholds `json:"thresholds"`
	// Experimental marks a model whose data is too thin to rely on.
	Experimental bool `json:"experimental,omitempty"`
}

// Input is what a model judges. A Detector has checked that Text is valid UTF-8,
// within the limits, and not blank.
type Input struct {
	Text string
	// Profile takes the place of Text for CDR. It has passed its Check.
	Profile *features.Profile
}

// Probabilities are calibrated, and sum to 1.
type Probabilities struct {
	Normal float64 `json:"normal"`
	Promo  float64 `json:"promo"`
	Fraud  float64 `json:"fraud"`
}

// ErrTooLittle is a model's answer to input with too little in it to judge.
// A Detector turns it into the label Unknown.
var ErrTooLittle = errors.New("too little to judge")

// Model scores one kind of input in one language. It must be safe for concurrent
// use, and must not keep its input.
type Model interface {
	// Info always returns the same value.
	Info() Info
	Score(ctx context.Context, in Input) (Probabilities, error)
}

// Check reports whether a model with this description can be registered.
func (i Info) Check() error {
	if i.Thresholds == (Thresholds{}) {
		return errors.New("the model has no thresholds: only one that tells fraud from normal can be registered")
	}
	return cmp.Or(i.Key.Check(), i.Thresholds.Check())
}

// Check reports whether a model can have this key.
func (k Key) Check() error {
	if k.Modality == CDR {
		if k.Language != "" {
			return fmt.Errorf("the model's language is %q: call records have none", k.Language)
		}
		return nil
	}
	if base, err := BaseLanguage(k.Language); err != nil || base == "" || base != k.Language {
		return fmt.Errorf("the model's language is %q: it must be a base language, such as \"en\"", k.Language)
	}
	if k.Modality != SMS && k.Modality != Call {
		return fmt.Errorf("the model's modality is %q: it must be %s, %s or %s", k.Modality, SMS, Call, CDR)
	}
	return nil
}

// BaseLanguage returns the language of a BCP 47 tag: "en" for "en-GB". It returns ""
// for a tag that names none, such as "" or "und".
func BaseLanguage(tag string) (string, error) {
	if tag == "" {
		return "", nil
	}
	parsed, err := language.Parse(tag)
	if err != nil {
		return "", fmt.Errorf("%.40q is not a language tag such as \"en\" or \"en-GB\"", tag)
	}
	if base, confidence := parsed.Base(); confidence == language.Exact {
		return base.String(), nil
	}
	return "", nil
}
