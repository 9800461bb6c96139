package features

import (
	"fmt"
	"math"
	"slices"
)

// The sets of inputs.
const (
	// Behaviour depends little on the window's length: peers per call, outgoing calls per active day,
	// outgoing share, mean and median seconds, and median calls per peer. Two last inputs say
	// how far to trust them: whether the share is known, and one over the root of the window's days.
	Behaviour = "behaviour"
	// Paper is the paper's 176: the number's last 17 digits, padded on the left with zeros and one-hot, then
	// outgoing calls, callees, maximum and mean similarity, mean seconds, and places.
	Paper = "paper"
)

const numberDigits, setFigures = 17, 6

// Inputs turns a profile into what a network reads. It travels in the bundle.
type Inputs struct {
	Set string `json:"set"`
	// Extra names figures of Profile.Extra, which follow the set's own.
	Extra []string `json:"extra,omitempty"`
	// MinCalls is the fewest that are judged.
	MinCalls int `json:"min_calls"`
	// Scaler has, for each figure, evenly spaced quantiles of the training rows. The paper's min-max has only the two ends.
	Scaler [][]float64 `json:"scaler"`
}

// Len returns the number of inputs.
func (in *Inputs) Len() int {
	if in.Set == Paper {
		return 10*numberDigits + setFigures + len(in.Extra)
	}
	return setFigures + len(in.Extra) + 2
}

// Check reports whether Append can run.
func (in *Inputs) Check() error {
	switch {
	case in.Set != Behaviour && in.Set != Paper:
		return fmt.Errorf("unknown inputs %q: choose %s or %s", in.Set, Behaviour, Paper)
	case in.MinCalls < 1:
		return fmt.Errorf("the fewest calls to judge is %d: it must be at least 1", in.MinCalls)
	case len(in.Scaler) != setFigures+len(in.Extra) || slices.ContainsFunc(in.Scaler, func(q []float64) bool { return len(q) < 2 || !slices.IsSorted(q) }):
		return fmt.Errorf("the scaler needs %d lists of two or more quantiles, in order", setFigures+len(in.Extra))
	}
	return nil
}

// Judges reports whether a profile has enough calls.
func (in *Inputs) Judges(p *Profile) bool { return p.Calls >= in.MinCalls }

// appendFigures gives NaN for one that is not known.
func (in *Inputs) appendFigures(dst []float64, p *Profile) ([]float64, error) {
	calls, outgoing, share := float64(p.Calls), float64(p.Outgoing), math.NaN()
	if p.TwoWay {
		share = outgoing / calls
	}
	if in.Set == Paper {
		dst = append(dst, outgoing, float64(p.Callees), p.MaxSimilarity, p.MeanSimilarity, p.MeanSeconds, float64(p.Places))
	} else {
		dst = append(dst, float64(p.Peers)/calls, outgoing/float64(max(1, p.ActiveDays)), share, p.MeanSeconds, p.MedianSeconds, p.MedianCallsPerPeer)
	}
	for _, name := range in.Extra {
		figure, ok := p.Extra[name]
		if !ok {
			return nil, fmt.Errorf("the model needs the figure %q in the profile's Extra", name)
		}
		dst = append(dst, figure)
	}
	return dst, nil
}

// Fit sets the scaler. Give it training rows only, of all labels together.
func (in *Inputs) Fit(profiles []*Profile) error {
	quantiles := 65
	if in.Set == Paper {
		quantiles = 2
	}
	columns := make([][]float64, setFigures+len(in.Extra))
	for _, p := range profiles {
		figures, err := in.appendFigures(nil, p)
		if err != nil {
			return err
		}
		for i, figure := range figures {
			if !math.IsNaN(figure) {
				columns[i] = append(columns[i], figure)
			}
		}
	}
	in.Scaler = make([][]float64, len(columns))
	for i, column := range columns {
		slices.Sort(column)
		in.Scaler[i] = make([]float64, quantiles)
		for q := 0; q < quantiles && len(column) > 0; q++ {
			in.Scaler[i][q] = column[q*(len(column)-1)/(quantiles-1)]
		}
	}
	return nil
}

// Append appends the inputs for a profile that [Inputs.Judges].
func (in *Inputs) Append(dst []float32, p *Profile) ([]float32, error) {
	var space [setFigures]float64
	figures, err := in.appendFigures(space[:0], p)
	if err != nil {
		return nil, err
	}
	if in.Set == Paper {
		dst = appendOneHot(dst, p.Caller)
	}
	for i, figure := range figures {
		switch {
		case math.IsNaN(figure):
			dst = append(dst, 0)
		case in.Set == Paper:
			dst = append(dst, float32(rank(in.Scaler[i], figure)))
		default:
			dst = append(dst, float32(4*rank(in.Scaler[i], figure)-2))
		}
	}
	if in.Set == Paper {
		return dst, nil
	}
	var twoWay, shortness float32
	if p.TwoWay {
		twoWay = 1
	}
	if p.Days > 0 {
		shortness = float32(1 / math.Sqrt(max(1, p.Days)))
	}
	return append(dst, 2*twoWay-1, 2*shortness-1), nil
}

// rank places a figure from 0 to 1 among the quantiles, and midway among those that it equals.
func rank(quantiles []float64, figure float64) float64 {
	below, _ := slices.BinarySearch(quantiles, figure)
	last, equal := len(quantiles)-1, 0
	for below+equal <= last && quantiles[below+equal] == figure {
		equal++
	}
	switch {
	case equal > 0:
		return (float64(below) + float64(equal-1)/2) / float64(last)
	case below == 0:
		return 0
	case below > last:
		return 1
	}
	return (float64(below) - (quantiles[below]-figure)/(quantiles[below]-quantiles[below-1])) / float64(last)
}

func appendOneHot(dst []float32, number string) []float32 {
	var oneHot [numberDigits][10]float32
	at := len(number) - 1
	for place := numberDigits - 1; place >= 0; place-- {
		for at >= 0 && number[at]-'0' > 9 {
			at--
		}
		if at < 0 {
			oneHot[place][0] = 1
		} else {
			oneHot[place][number[at]-'0'], at = 1, at-1
		}
	}
	for _, digit := range &oneHot {
		dst = append(dst, digit[:]...)
	}
	return dst
}
