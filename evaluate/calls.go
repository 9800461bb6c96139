package evaluate

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

// A live call is fed updateLength characters at a time. An alert is early within earlyLength.
const updateLength, earlyLength = 20, 400

// CallReport says whether length hides fraud or suggests it, and how calls fare while they happen.
type CallReport struct {
	// JoinedCaught is the share of fraud caught when three normal calls are joined to it, by its place among the four.
	JoinedCaught [4]Share `json:"joined_caught"`
	// JoinedFalseAlarms is the share flagged of four normal calls joined.
	JoinedFalseAlarms Share `json:"joined_false_alarms"`
	// EarlyAlerts is the share of fraud with an alert in its first 400 characters, fed 20 at a time.
	EarlyAlerts Share `json:"early_alerts"`
	// FalseAlerts is the share of normal calls with an alert at any time.
	FalseAlerts Share `json:"false_alerts"`
}

// Calls puts the normal and fraud rows through those trials. The calls to join are drawn with a fixed seed.
func Calls(ctx context.Context, d *detector.Detector, language string, rows []dataset.Row) (*CallReport, error) {
	texts := map[string][]string{}
	for _, row := range dataset.ResolveSpam(rows) {
		texts[row.Label] = append(texts[row.Label], row.Text)
	}
	fraud, normal := texts[dataset.Fraud], texts[dataset.Normal]
	if len(normal) == 0 {
		return nil, errors.New("there are no normal calls to join")
	}
	var failure error
	flagged := func(calls []string, judge func(i int, text string) (detector.Result, error)) Share {
		results, errs := make([]detector.Result, len(calls)), make([]error, len(calls))
		parallel.For(len(calls), func(i int) { results[i], errs[i] = judge(i, calls[i]) })
		failure = cmp.Or(failure, cmp.Or(errs...))
		return share(len(slices.DeleteFunc(results, func(r detector.Result) bool { return r.Label != detector.Fraud })), len(calls))
	}
	joinedAt := func(place int) func(int, string) (detector.Result, error) {
		return func(i int, text string) (detector.Result, error) {
			rng := rand.New(rand.NewPCG(uint64(i), uint64(place)))
			others := []string{normal[rng.IntN(len(normal))], normal[rng.IntN(len(normal))], normal[rng.IntN(len(normal))]}
			return d.DetectCall(ctx, detector.Call{Transcript: strings.Join(slices.Insert(others, place, text), "\n"), Language: language})
		}
	}
	var r CallReport
	for place := range r.JoinedCaught {
		r.JoinedCaught[place] = flagged(fraud, joinedAt(place))
	}
	r.JoinedFalseAlarms = flagged(normal, joinedAt(0))
	r.EarlyAlerts = flagged(fraud, func(_ int, text string) (detector.Result, error) {
		return peak(ctx, d, language, firstCharacters(text, earlyLength))
	})
	r.FalseAlerts = flagged(normal, func(_ int, text string) (detector.Result, error) {
		return peak(ctx, d, language, text)
	})
	return &r, failure
}

// peak feeds a call live, and returns its worst verdict.
func peak(ctx context.Context, d *detector.Detector, language, text string) (detector.Result, error) {
	call, err := d.StartCall(ctx, detector.Call{Language: language})
	for err == nil && text != "" {
		update := firstCharacters(text, updateLength)
		_, err = call.Final(ctx, update)
		text = text[len(update):]
	}
	if err != nil {
		return detector.Result{}, err
	}
	return call.Close().Peak, nil
}

func firstCharacters(text string, n int) string {
	end := 0
	for ; n > 0 && end < len(text); n-- {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return text[:end]
}
