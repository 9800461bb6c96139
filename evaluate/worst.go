package evaluate

import (
	"cmp"
	"slices"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
)

// Errors is the worst of one kind of error.
type Errors struct {
	// Total counts all of that kind.
	Total int
	// Worst has at most one of each group, text or caller.
	Worst []Outcome
}

// Worst returns up to n each of the normal rows flagged, from the highest score, the fraud judged to be something
// else, from the lowest, and the rows that were Unknown or failed, fraud first. Spam counts as in [Summarize].
func Worst(outcomes []Outcome, n int) (falseAlarms, misses, unjudged Errors) {
	outcomes = resolveSpam(outcomes)
	var alarms, missed, skippedFraud, skipped []*Outcome
	for i := range outcomes {
		o := &outcomes[i]
		judged, isFraud, flagged := o.Err == nil && o.Result.Label != detector.Unknown, o.Row.Label == dataset.Fraud, o.Result.Label == detector.Fraud
		switch {
		case !judged && isFraud:
			skippedFraud = append(skippedFraud, o)
		case !judged:
			skipped = append(skipped, o)
		case isFraud && !flagged:
			missed = append(missed, o)
		case o.Row.Label == dataset.Normal && flagged:
			alarms = append(alarms, o)
		}
	}
	slices.SortStableFunc(alarms, func(a, b *Outcome) int { return cmp.Compare(b.Result.Score, a.Result.Score) })
	slices.SortStableFunc(missed, func(a, b *Outcome) int { return cmp.Compare(a.Result.Score, b.Result.Score) })
	return firstDistinct(alarms, n), firstDistinct(missed, n), firstDistinct(append(skippedFraud, skipped...), n)
}

func firstDistinct(outcomes []*Outcome, n int) Errors {
	e := Errors{Total: len(outcomes)}
	for i := 0; i < len(outcomes) && len(e.Worst) < n; i++ {
		if o := outcomes[i]; !slices.ContainsFunc(e.Worst, func(shown Outcome) bool { return alike(shown.Row, o.Row) }) {
			e.Worst = append(e.Worst, *o)
		}
	}
	return e
}

func alike(a, b dataset.Row) bool {
	switch {
	case a.Group != "" && a.Group == b.Group:
		return true
	case a.Profile != nil && b.Profile != nil:
		return a.Profile.Caller != "" && a.Profile.Caller == b.Profile.Caller
	}
	return a.Text == b.Text
}
