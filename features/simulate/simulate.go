// Package simulate makes up call records, for a demonstration and for trying out training.
//
// What a model scores on them says little about real traffic.
package simulate

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/dialsieve/dialsieve/features"
)

// Options decide the traffic completely.
type Options struct {
	Seed uint64
	// Honest and Fraud count the callers.
	Honest, Fraud int
	// Days is the length of the period. A caller whose life is shorter lives it somewhere within. The others live throughout.
	Days int
	// Months is how long fraud has had to change its ways.
	Months int
}

// Traffic is a population, and its calls in both directions.
type Traffic struct {
	Callers []Caller
	options Options
}

// New draws the population.
func New(o Options) (*Traffic, error) {
	if min(o.Honest, o.Fraud, o.Months) < 0 || max(o.Honest, o.Fraud) > 1e7 || o.Days < 1 || o.Days > 3660 || o.Months > 120 {
		return nil, errors.New("there may be up to ten million callers of each sort, 1 to 3,660 days, and up to 120 months")
	}
	t, rng := &Traffic{options: o}, rand.New(rand.NewPCG(o.Seed, 0))
	for i := range o.Honest + o.Fraud {
		kind, chance := Subscriber, rng.Float64()
		switch {
		case i >= o.Honest && chance < burners:
			kind = Burner
		case i >= o.Honest:
			kind = LongFraud
		case chance < 3*lookAlikes:
			kind = []Kind{Courier, Clinic, CallCentre}[int(chance/lookAlikes)]
		}
		t.Callers = append(t.Callers, newCaller(kind, i, o, rng))
	}
	return t, nil
}

// Records yields the calls in order of time, from 5 January 2026 and Months on. It holds one day of them at a time.
func (t *Traffic) Records() iter.Seq[features.Record] {
	return func(yield func(features.Record) bool) {
		var records []features.Record
		for day := range t.options.Days {
			records = records[:0]
			for i := range t.Callers {
				records = t.Callers[i].appendDay(records, day, time.Date(2026, time.Month(1+t.options.Months), 5+day, 0, 0, 0, 0, time.UTC))
			}
			slices.SortFunc(records, func(a, b features.Record) int {
				return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Caller, b.Caller))
			})
			for _, r := range records {
				if !yield(r) {
					return
				}
			}
		}
	}
}

// WriteCSV writes the records in the paper's columns.
func (t *Traffic) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	_, _ = out.WriteString("start_time,end_time,calling_number,called_number,call_duration,called_location\n") // Flush has any error.
	for r := range t.Records() {
		start, end := r.Start.Format(time.DateTime), r.Start.Add(r.Talk).Format(time.DateTime)
		if _, err := fmt.Fprintf(out, "%s,%s,%s,%s,%d,%s\n", start, end, r.Caller, r.Callee, r.Talk/time.Second, r.Place); err != nil {
			return err
		}
	}
	return out.Flush()
}

// FraudNumbers lists them.
func (t *Traffic) FraudNumbers() (numbers []string) {
	for _, c := range t.Callers {
		if c.Kind.IsFraud() {
			numbers = append(numbers, c.Number)
		}
	}
	return numbers
}
