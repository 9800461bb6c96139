package detector

import (
	"cmp"

	"github.com/dialsieve/dialsieve/registry"
)

// Label is what the input is taken to be.
type Label string

// The labels.
const (
	Normal Label = "normal"
	Promo  Label = "promo"
	Fraud  Label = "fraud"
	// Unknown input could not be judged. The result's Reasons say why.
	Unknown Label = "unknown"
)

// Action is what to do with the input.
type Action string

// The actions, from mildest to hardest.
const (
	Allow  Action = "allow"
	Review Action = "review"
	Block  Action = "block"
)

// Reason is a stable code for something that decided a result.
type Reason string

// The reasons.
const (
	// ReasonBlank: the text has nothing visible in it.
	ReasonBlank Reason = "blank"
	// ReasonTooLittle: a message has no words or links, or a call has too few words so far.
	ReasonTooLittle Reason = "too_little_text"
	// ReasonUnsupportedLanguage: no model is registered for the text's script, or it is Latin and not English.
	ReasonUnsupportedLanguage Reason = "unsupported_language"
	// ReasonAmbiguousLanguage: several models share the text's script, so Language is needed.
	ReasonAmbiguousLanguage Reason = "ambiguous_language"
	// ReasonTooFewCalls: a profile has too few calls.
	ReasonTooFewCalls Reason = "too_few_calls"
	// ReasonProfile and ReasonTranscript: which of the two gave the verdict on a call that has a profile.
	ReasonProfile    Reason = "caller_profile"
	ReasonTranscript Reason = "transcript"
	// These say which of the [Lists] applied.
	ReasonBlockedSender Reason = "blocked_sender"
	ReasonBlockedCaller Reason = "blocked_caller"
	ReasonBlockedDomain Reason = "blocked_domain"
	ReasonAllowedSender Reason = "allowed_sender"
	ReasonAllowedCaller Reason = "allowed_caller"
	ReasonAllowedDomain Reason = "allowed_domain"
	// ReasonCapped: [WithMaxAction] made the action milder than the score called for.
	ReasonCapped Reason = "action_capped"
)

// Result is a verdict. Beside an error it is the zero value, whose Action is none of the three.
type Result struct {
	Label  Label  `json:"label"`
	Action Action `json:"action"`
	// Score is the probability of fraud. It is 0 when the label is Unknown.
	Score         float64                `json:"score"`
	Probabilities registry.Probabilities `json:"probabilities,omitzero"`
	// Language and Model, as "name@version", say what judged the input.
	Language string   `json:"language"`
	Model    string   `json:"model"`
	Reasons  []Reason `json:"reasons,omitempty"`
}

func unknown(why Reason) Result {
	return Result{Label: Unknown, Action: Allow, Reasons: []Reason{why}}
}

// worse returns the result that is more like fraud, or a where they are equal. Unknown is the mildest.
func worse(a, b Result) Result {
	rank := func(r Result) int {
		switch {
		case r.Action == Block:
			return 3
		case r.Label == Fraud:
			return 2
		case r.Label == Normal, r.Label == Promo:
			return 1
		}
		return 0
	}
	if cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(b.Score, a.Score)) > 0 {
		return b
	}
	return a
}

// verdict applies thresholds to a model's probabilities.
func verdict(p registry.Probabilities, t registry.Thresholds) Result {
	r := Result{Label: Normal, Action: Allow, Score: p.Fraud, Probabilities: p}
	switch {
	case t.Block > 0 && p.Fraud >= t.Block:
		r.Label, r.Action = Fraud, Block
	case p.Fraud >= t.Review:
		r.Label, r.Action = Fraud, Review
	case p.Promo > p.Normal:
		r.Label = Promo
	}
	return r
}
