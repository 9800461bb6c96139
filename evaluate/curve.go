package evaluate

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mathext"
)

// Curve is what every threshold would do to the fraud and normal rows. Unknown and failed rows score 0.
type Curve struct {
	// Fraud and Normal count the rows.
	Fraud, Normal int
	// steps has one for each distinct score, from the highest.
	steps []step
}

type step struct {
	score          float64
	caught, alarms int
}

type scored struct {
	score float64
	fraud bool
}

// sweep sorts the rows, and lowers the threshold through them.
func sweep(rows []scored) (c Curve) {
	slices.SortFunc(rows, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for i, row := range rows {
		if row.fraud {
			c.Fraud++
		} else {
			c.Normal++
		}
		if i+1 == len(rows) || rows[i+1].score != row.score {
			c.steps = append(c.steps, step{row.score, c.Fraud, c.Normal})
		}
	}
	return c
}

// Point is what comes of flagging the rows that score Threshold or more.
type Point struct {
	Threshold float64
	// Caught and Alarms count the fraud and the normal rows flagged.
	Caught, Alarms                 int
	Recall, FalseAlarms, Precision Share

	normal int
}

func (c Curve) point(s step) Point {
	return Point{s.score, s.caught, s.alarms, share(s.caught, c.Fraud), share(s.alarms, c.Normal), share(s.caught, s.caught+s.alarms), c.Normal}
}

// Points yields one for each distinct score, from the highest.
func (c Curve) Points() iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for _, s := range c.steps {
			if !yield(c.point(s)) {
				return
			}
		}
	}
}

// At returns the point for any threshold.
func (c Curve) At(threshold float64) Point {
	var s step
	if n := sort.Search(len(c.steps), func(i int) bool { return c.steps[i].score < threshold }); n > 0 {
		s = c.steps[n-1]
	}
	s.score = threshold
	return c.point(s)
}

// areas returns the areas under the ROC and precision-recall curves, and the recall at 1% false alarms.
func (c Curve) areas() (auc, averagePrecision, recall Share) {
	var before Point
	for p := range c.Points() {
		auc += Share(p.Alarms-before.Alarms) * Share(p.Caught+before.Caught) / 2
		averagePrecision += Share(p.Caught-before.Caught) * p.Precision
		if before = p; 100*p.Alarms <= c.Normal {
			recall = Share(p.Caught)
		}
	}
	fraud := Share(c.Fraud)
	return auc / fraud / Share(c.Normal), averagePrecision / fraud, recall / fraud
}

// Forecast is what to expect of traffic. It is NaN without both fraud and normal rows to go by.
type Forecast struct {
	// Flagged is a share of all inputs, and Precision the share of those that are fraud.
	Flagged, Precision Share
	// LeastPrecision takes false alarms at their one-sided 95% Clopper-Pearson limit, and recall as it was seen.
	LeastPrecision Share
}

// Forecast is for traffic with that share of fraud, whose rest is normal. Seeing no false
// alarm does not show that there are none, so half of one is added.
func (p Point) Forecast(fraudShare float64) Forecast {
	likely, most := Share(math.NaN()), Share(1)
	if p.normal > 0 {
		likely = min(1, (Share(p.Alarms)+0.5)/Share(p.normal))
	}
	if p.Alarms < p.normal {
		most = Share(mathext.InvRegIncBeta(float64(p.Alarms+1), float64(p.normal-p.Alarms), 0.95))
	}
	caught, normal := Share(fraudShare)*p.Recall, Share(1-fraudShare)
	flagged := caught + normal*likely
	return Forecast{flagged, caught / flagged, caught / (caught + normal*max(likely, most))}
}

// Bin is the fraud and normal rows in one range of score.
type Bin struct {
	Rows int
	// Score is their mean, and Fraud the share that are fraud.
	Score, Fraud Share
}

// Reliability returns the bins of ten equal ranges of score, from the lowest.
func (c Curve) Reliability() []Bin {
	bins := make([]Bin, 10)
	var before step
	for _, s := range c.steps {
		b := &bins[min(len(bins)-1, int(s.score*float64(len(bins))))]
		rows := s.caught + s.alarms - before.caught - before.alarms
		b.Rows, b.Score, b.Fraud = b.Rows+rows, b.Score+Share(s.score)*Share(rows), b.Fraud+Share(s.caught-before.caught)
		before = s
	}
	for i, b := range bins {
		bins[i] = Bin{b.Rows, b.Score / Share(b.Rows), b.Fraud / Share(b.Rows)}
	}
	return bins
}

func (c Curve) calibrationError() Share {
	var gaps float64
	for _, b := range c.Reliability() {
		if b.Rows > 0 {
			gaps += float64(b.Rows) * math.Abs(float64(b.Score-b.Fraud))
		}
	}
	return Share(gaps) / Share(c.Fraud+c.Normal)
}
