package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dialsieve/dialsieve/features"
)

// Caller is one of the simulated numbers. The parties that it talks to are not among them.
type Caller struct {
	Number string
	Kind   Kind

	seed                 uint64
	firstDay, days       int
	callsADay            float64
	strangers            float64 // the chance that a call's peer is new
	contacts             float64
	outgoingShare        float64
	medianSeconds, sigma float64
	hours                []int
	// inOrder means that it dials through a range of numbers.
	inOrder bool
}

// draw returns a trait's value, and its rank as a standard normal number, given the rank that it follows.
func (t trait) draw(follows float64, rng *rand.Rand) (value, rank float64) {
	rank = t.correlation*follows + math.Sqrt(1-t.correlation*t.correlation)*rng.NormFloat64()
	level, above := min(max(distuv.UnitNormal.CDF(rank), levels[0]), levels[len(levels)-1]), 1
	for levels[above] < level {
		above++
	}
	low, high := t.quantiles[above-1], t.quantiles[above]
	return low * math.Pow(high/low, (level-levels[above-1])/(levels[above]-levels[above-1])), rank
}

func newCaller(kind Kind, serial int, o Options, rng *rand.Rand) Caller {
	h := habitsOf[kind]
	calls, volume := h.calls.draw(rng.NormFloat64(), rng)
	days, _ := h.days.draw(volume, rng)
	peersPerCall, spread := h.peersPerCall.draw(volume, rng)
	hours, _ := h.hours.draw(volume, rng)
	c := Caller{Kind: kind, seed: rng.Uint64(), days: int(math.Round(days)), hours: usualHours[:int(math.Round(hours))]}
	c.outgoingShare, _ = h.outgoingShare.draw(spread, rng)
	c.medianSeconds, _ = h.medianSeconds.draw(volume, rng)
	c.callsADay, c.firstDay, c.sigma = calls/float64(c.days), rng.IntN(max(1, o.Days-c.days+1)), 1.02+0.44*rng.Float64()
	if kind == Burner {
		c.sigma += 0.2
	}
	c.strangers = peersPerCall * (0.4 + 0.6*peersPerCall)
	c.contacts = max(1, 1.15*(peersPerCall-c.strangers)*calls)
	if kind == Subscriber {
		// The busier a subscriber, the more like the usual one.
		usual := min(max(0.3*volume, 0), 0.55)
		c.outgoingShare += usual * (0.52 - c.outgoingShare)
		c.medianSeconds *= math.Pow(37/c.medianSeconds, usual/2)
		c.sigma -= usual / 5
	}

	// Fraud favours a few ranges of numbers. Month by month it leaves them, slows down and stops dialling in order.
	const ranges, favoured = 40, 3
	block, unchanged := rng.IntN(ranges), math.Pow(0.9, float64(o.Months))
	if kind.IsFraud() {
		if c.callsADay *= math.Sqrt(unchanged); rng.Float64() < 0.6*unchanged {
			block = rng.IntN(favoured)
		}
		c.inOrder = rng.Float64() < 0.3*unchanged
	}
	// 999 is no country's code. The factor is prime to ten, so no two callers get one number.
	c.Number = fmt.Sprintf("+999%02d%08d", 10+block, (uint64(serial)*61803399+o.Seed%1e8*27182819)%1e8)
	return c
}

func peerNumber(random uint64) string { return fmt.Sprintf("+999%010d", 5e9+random%5e9) }

// appendDay appends the calls of one day, which is counted from 0.
func (c *Caller) appendDay(dst []features.Record, day int, midnight time.Time) []features.Record {
	if day < c.firstDay || day >= c.firstDay+c.days {
		return dst
	}
	rng := rand.New(rand.NewPCG(c.seed, uint64(day)))
	next, contact := rng.Uint64(), -1
	for range int(distuv.Poisson{Lambda: c.callsADay, Src: rng}.Rand()) {
		var peer uint64
		if rng.Float64() < c.strangers {
			if next++; !c.inOrder {
				next = rng.Uint64()
			}
			peer = next
		} else {
			// A few contacts get most calls, and calls with one of them come in runs.
			if contact < 0 || rng.Float64() > 0.3 {
				contact = int(c.contacts * math.Pow(rng.Float64(), 2.5))
			}
			peer = rand.NewPCG(^c.seed, uint64(contact)).Uint64()
		}
		r := features.Record{
			Caller: c.Number, Callee: peerNumber(peer), AsWritten: true, Answered: true,
			Start: midnight.Add(time.Duration(3600*c.hour(rng)+rng.IntN(3600)) * time.Second),
			Talk:  time.Duration(min(max(1, math.Round(c.medianSeconds*math.Exp(c.sigma*rng.NormFloat64()))), 7200)) * time.Second,
		}
		if rng.Float64() >= c.outgoingShare {
			r.Caller, r.Callee = r.Callee, r.Caller
		}
		r.Place = c.place(peer)
		dst = append(dst, r)
	}
	return dst
}

func (c *Caller) hour(rng *rand.Rand) int {
	const highestShare = 10.5
	for {
		if hour := c.hours[rng.IntN(len(c.hours))]; highestShare*rng.Float64() < hourShares[hour] {
			return hour
		}
	}
}

// place is the caller's own city for most peers, unless it calls all over the country.
func (c *Caller) place(peer uint64) string {
	const cities = 300
	city := c.seed
	if area := peer % 5e9 / 1e4; c.Kind.IsFraud() || c.Kind == CallCentre || area%5 == 0 {
		city = area
	}
	return fmt.Sprint("city", city%cities)
}
