package report

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/features"
)

// The page has mostErrors of each kind, and quotes excerptBytes of a text that is not explained.
const mostErrors, excerptBytes = 10, 2000

type errorList struct {
	Title, Order string
	Total        int
	Examples     []example
}

type example struct {
	evaluate.Outcome
	Judged bool
	// Note says why there is no verdict, or no explanation.
	Note            string
	Text, Strongest []span
	Profile         []field
}

type field struct{ Name, Value string }

func (o Options) worstErrors(ctx context.Context, outcomes []evaluate.Outcome) (lists []errorList) {
	add := func(title, order string, errors evaluate.Errors) {
		list := errorList{Title: title, Order: order, Total: errors.Total}
		for _, outcome := range errors.Worst {
			list.Examples = append(list.Examples, o.example(ctx, outcome))
		}
		if list.Total > 0 {
			lists = append(lists, list)
		}
	}
	falseAlarms, misses, unjudged := evaluate.Worst(outcomes, mostErrors)
	add("False alarms", "Normal rows that were flagged, from the highest score.", falseAlarms)
	add("Misses", "Fraud that was judged to be something else, from the lowest score.", misses)
	add("Not judged", "Rows that were unknown or failed. Fraud comes first, and counts as missed.", unjudged)
	return lists
}

func (o Options) example(ctx context.Context, outcome evaluate.Outcome) example {
	row := outcome.Row
	e := example{Outcome: outcome, Judged: outcome.Err == nil && outcome.Result.Label != detector.Unknown, Profile: fieldsOf(row.Profile)}
	e.Text = highlight(clip(row.Text, excerptBytes), nil)
	switch {
	case outcome.Err != nil:
		e.Note = outcome.Err.Error()
	case !e.Judged, row.Text == "", outcome.Fold >= len(o.Judges), o.Judges[outcome.Fold].Detector == nil:
	case len(row.Text) > detector.MaxExplainedBytes:
		e.Note = fmt.Sprintf("This is the start of %s bytes. Texts of up to %s are explained.", count(len(row.Text)), count(detector.MaxExplainedBytes))
	default:
		explanation, err := o.Judges[outcome.Fold].Detector.Explain(ctx, evaluate.Input(o.Key, row))
		if err != nil {
			e.Note = "It could not be explained: " + err.Error()
			break
		}
		if e.Text, e.Strongest = highlight(row.Text, explanation.Words), strongest(row.Text, explanation.Words); len(e.Strongest) == 0 {
			e.Note = "No one word moves the score much."
		}
	}
	return e
}

func fieldsOf(p *features.Profile) []field {
	if p == nil {
		return nil
	}
	fields := []field{{"caller", p.Caller}}
	if !p.From.IsZero() {
		fields = append(fields, field{"from", p.From.Format("2006-01-02 15:04")})
	}
	add := func(name string, value float64) {
		fields = append(fields, field{name, strconv.FormatFloat(math.Round(100*value)/100, 'f', -1, 64)})
	}
	add("active days", float64(p.ActiveDays))
	add("calls", float64(p.Calls))
	add("outgoing", float64(p.Outgoing))
	add("peers", float64(p.Peers))
	add("median calls a peer", p.MedianCallsPerPeer)
	add("mean seconds", p.MeanSeconds)
	add("median seconds", p.MedianSeconds)
	if p.Callees > 0 { // Tables of profiles lack these.
		add("answered", float64(p.Answered))
		add("callees", float64(p.Callees))
		add("places", float64(p.Places))
		add("mean similarity", p.MeanSimilarity)
		add("max similarity", p.MaxSimilarity)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Extra)) {
		add(name, p.Extra[name])
	}
	return fields
}
