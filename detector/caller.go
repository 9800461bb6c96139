package detector

import (
	"cmp"
	"context"
	"slices"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/registry"
)

var callerKey = registry.Key{Modality: registry.CDR}

// judgeCaller returns the zero Result without a profile.
func (d *Detector) judgeCaller(ctx context.Context, profile *features.Profile) (Result, error) {
	if profile == nil {
		return Result{}, nil
	}
	if err := cmp.Or(d.invalid, ctx.Err(), profile.Check()); err != nil {
		return Result{}, err
	}
	model, err := d.Model(ctx, callerKey)
	if err != nil {
		return Result{}, err
	}
	p, err := model.Score(ctx, registry.Input{Profile: profile})
	r, err := d.result(model.Info(), p, err)
	switch {
	case r.Label == Unknown:
		r.Reasons[0] = ReasonTooFewCalls
	case err == nil:
		r.Reasons = append(r.Reasons, ReasonProfile)
	}
	return r, err
}

// withCaller returns the worse of the verdicts on a transcript and on any profile.
func withCaller(spoken, caller Result) Result {
	switch caller.Reasons = slices.Clone(caller.Reasons); {
	case caller.Label == "":
		return spoken
	case spoken.Label != Unknown:
		spoken.Reasons = append(slices.Clip(spoken.Reasons), ReasonTranscript)
	case spoken.Reasons[0] == ReasonBlank:
		return caller
	case caller.Label == Unknown:
		spoken.Reasons = append(slices.Clip(spoken.Reasons), ReasonTooFewCalls)
	}
	return worse(spoken, caller)
}

// Ranked is the verdict on one of the profiles that were ranked.
type Ranked struct {
	*features.Profile
	Result
}

// RankCallers ranks profiles with the default registry.
func RankCallers(ctx context.Context, profiles []features.Profile) ([]Ranked, error) {
	return standard.RankCallers(ctx, profiles)
}

// RankCallers judges profiles as DetectCall does, on all cores. The highest scores come first, and equal ones keep their order.
func (d *Detector) RankCallers(ctx context.Context, profiles []features.Profile) ([]Ranked, error) {
	const part = 1024
	d = d.frozen() // Two models' scores cannot be ranked together.
	type place struct {
		score float64
		from  int
	}
	ranked, places, failures := make([]Ranked, len(profiles)), make([]place, len(profiles)), make([]error, 1+len(profiles)/part)
	parallel.For(len(failures), func(n int) {
		for i := n * part; i < min(len(profiles), (n+1)*part) && failures[n] == nil; i++ {
			ranked[i].Profile = &profiles[i]
			ranked[i].Result, failures[n] = d.DetectCall(ctx, Call{Profile: &profiles[i]})
			places[i] = place{ranked[i].Score, i}
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	// Small places sort far faster than whole verdicts.
	slices.SortFunc(places, func(a, b place) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return a.from - b.from
	})
	sorted := make([]Ranked, len(ranked))
	parallel.For(len(failures), func(n int) {
		for i := n * part; i < min(len(profiles), (n+1)*part); i++ {
			sorted[i] = ranked[places[i].from]
		}
	})
	return sorted, nil
}
