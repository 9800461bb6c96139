package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/median"
)

// Over months, an ordinary caller reaches few peers for its calls. In one day it reaches nearly as many as fraud does.
// So a model also learns from glimpses: random samples of a caller's calls, as a shorter window or one direction would show them.
var glimpseDays = []float64{1, 1, 1, 1, 1, 1, 3, 7, 28, 0}

// withGlimpses adds them to the rows, half of them one-way, under sources of their own.
func withGlimpses(rows []dataset.Row, rng *rand.Rand) []dataset.Row {
	all := slices.Clone(rows)
	for _, row := range rows {
		whole := row.Profile
		perPeer := callsPerPeer(whole, rng)
		for _, days := range glimpseDays {
			twoWay := whole.TwoWay && days > 0 && rng.IntN(2) == 0
			if whole.Days > 0 && days >= whole.Days || days == 0 && !whole.TwoWay {
				continue
			}
			row.Profile, row.Source = glimpse(whole, perPeer, cmp.Or(days, whole.Days), twoWay, rng), "sampled, one-way"
			if twoWay {
				row.Source = "sampled, two-way"
			}
			all = append(all, row)
		}
	}
	return all
}

// callsPerPeer shares a profile's calls out by the power law that has its median.
func callsPerPeer(p *features.Profile, rng *rand.Rand) []int {
	const mostPeers, mostCalls = 5000, 50000 // Beyond these, a sample of the caller has the same ratios.
	shrink := min(1, mostPeers/float64(p.Peers), mostCalls/float64(p.Calls))
	peers := max(1, int(shrink*float64(p.Peers)))
	calls := func(rank int, steepness float64) float64 {
		return min(mostCalls, max(1, p.MedianCallsPerPeer*math.Pow(float64(peers+1)/2/float64(rank+1), steepness)))
	}
	low, high := 0.0, 8.0
	for range 10 {
		middle, total := (low+high)/2, 0.0
		for rank := range peers {
			total += calls(rank, middle)
		}
		if total > shrink*float64(p.Calls) {
			high = middle
		} else {
			low = middle
		}
	}
	counts := make([]int, peers)
	for rank := range counts {
		counts[rank] = int(calls(rank, low) + rng.Float64())
	}
	return counts
}

func glimpse(whole *features.Profile, perPeer []int, days float64, twoWay bool, rng *rand.Rand) *features.Profile {
	p, activeDays, share := &features.Profile{Caller: whole.Caller, Days: days, TwoWay: twoWay}, float64(max(1, whole.ActiveDays)), 1.0
	if days != whole.Days {
		if whole.Days == 0 && activeDays >= 28 {
			activeDays = 31 + 210*math.Sqrt(rng.Float64()) // Tables over months often count only the days of the month.
		}
		const busyAndQuietDays = 0.4
		share = min(1, days/activeDays*math.Exp(busyAndQuietDays*rng.NormFloat64()/math.Sqrt(days)))
		activeDays = min(activeDays, days)
	}
	// Talk is taken as log-normal, which its mean and median decide.
	spread := math.Sqrt(2 * math.Log(max(1, whole.MeanSeconds/max(1, whole.MedianSeconds))))
	var counts, seconds []float64
	for _, calls := range perPeer {
		before := p.Calls
		for range calls {
			if rng.Float64() >= share {
				continue
			}
			if rng.IntN(whole.Calls) < whole.Outgoing {
				p.Outgoing++
			} else if !twoWay {
				continue
			}
			p.Calls, seconds = p.Calls+1, append(seconds, whole.MedianSeconds*math.Exp(spread*rng.NormFloat64()))
		}
		if p.Calls > before {
			counts = append(counts, float64(p.Calls-before))
		}
	}
	if p.Calls > 0 {
		p.Peers, p.ActiveDays = len(counts), int(math.Ceil(activeDays*(1-math.Exp(-float64(p.Calls)/activeDays))))
		p.MedianCallsPerPeer, p.MeanSeconds, p.MedianSeconds = median.Of(counts), stat.Mean(seconds, nil), median.Of(seconds)
	}
	return p
}
