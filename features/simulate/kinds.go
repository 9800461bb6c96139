package simulate

// Kind is what sort of caller one is.
type Kind string

// The kinds. Couriers, clinics and call centres are honest, but call many strangers.
const (
	Subscriber Kind = "subscriber"
	Courier    Kind = "courier"
	Clinic     Kind = "clinic"
	CallCentre Kind = "call centre"
	// Burner is a number that commits fraud for a few days, and LongFraud one that does so for weeks or months.
	Burner    Kind = "burner"
	LongFraud Kind = "long-lived fraud"
)

// IsFraud reports whether the kind is one of the two that are.
func (k Kind) IsFraud() bool { return k == Burner || k == LongFraud }

// levels are the probabilities at which a trait's quantiles are given.
var levels = [...]float64{0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.95, 0.99}

// trait is how a figure spreads over callers. Its rank follows that of their number of calls by a correlation.
type trait struct {
	quantiles   [len(levels)]float64
	correlation float64
}

func of(correlation float64, quantiles ...float64) trait {
	return trait{[len(levels)]float64(quantiles), correlation}
}

func between(least, most float64) (t trait) {
	for i, level := range levels {
		t.quantiles[i] = least + level*(most-least)
	}
	return t
}

// habits describe a kind over its whole life. The outgoing share's correlation is with peers per call.
type habits struct{ calls, days, peersPerCall, outgoingShare, medianSeconds, hours trait }

// Subscribers and fraud are fitted to the totals of 6,025 real numbers in Sichuan. The other three are assumptions.
var habitsOf = map[Kind]habits{
	Subscriber: {
		calls:         of(1, 3, 47, 209, 467, 892, 2000, 2800, 6500),
		days:          of(0.7, 8, 45, 180, 240, 240, 240, 240, 240),
		peersPerCall:  of(-0.55, 0.04, 0.07, 0.10, 0.15, 0.23, 0.46, 0.61, 1),
		outgoingShare: of(0, 0.05, 0.28, 0.43, 0.52, 0.63, 1, 1, 1),
		medianSeconds: of(-0.05, 14, 24, 31, 37, 45, 68, 85, 170),
		hours:         of(0.7, 12, 15, 17, 19, 21, 24, 24, 24),
	},
	Burner: {
		calls:         of(1, 1, 19, 70, 130, 214, 389, 580, 1586),
		days:          of(0.5, 1, 2, 3, 4, 5, 8, 9, 10),
		peersPerCall:  of(0.2, 0.16, 0.58, 0.78, 0.89, 0.95, 1, 1, 1),
		outgoingShare: of(0.5, 0.26, 0.85, 0.96, 1, 1, 1, 1, 1),
		medianSeconds: of(-0.3, 12, 19, 33, 44, 56, 95, 118, 189),
		hours:         of(0.7, 3, 5, 8, 10, 11, 13, 14, 16),
	},
	LongFraud: {
		calls:         of(1, 26, 109, 411, 789, 1583, 4474, 7558, 9689),
		days:          of(0.5, 11, 13, 40, 110, 240, 240, 240, 240),
		peersPerCall:  of(-0.12, 0.04, 0.10, 0.19, 0.35, 0.71, 1, 1, 1),
		outgoingShare: of(0.6, 0.05, 0.36, 0.52, 0.68, 0.93, 1, 1, 1),
		medianSeconds: of(-0.3, 11, 14, 27, 36, 45, 65, 80, 131),
		hours:         of(0.3, 8, 11, 14, 18, 21, 24, 24, 24),
	},
	Courier:    {between(5000, 15000), between(240, 240), between(0.5, 0.8), between(0.7, 0.9), between(12, 25), between(11, 14)},
	Clinic:     {between(4000, 15000), between(240, 240), between(0.3, 0.6), between(0.3, 0.6), between(45, 90), between(9, 11)},
	CallCentre: {between(15000, 50000), between(240, 240), between(0.6, 0.95), between(0.85, 1), between(25, 70), between(9, 12)},
}

// lookAlikes is the share of honest callers that each of those three kinds has.
const lookAlikes = 0.001

// burners is their share of fraud.
const burners = 0.61

// hourShares is the percentage of calls in each hour of the day, in the University of Strathclyde's Nodobo data.
var hourShares = [24]float64{2.1, 1.3, 0.8, 0.3, 0.2, 0.2, 1, 3, 3.3, 1.9, 3.3, 4.4, 5.3, 5.5, 7.5, 8.8, 10.5, 9.4, 8.2, 6.5, 4.4, 4, 3.8, 4.1}

// usualHours are in the order in which callers take them up.
var usualHours = [24]int{15, 14, 16, 11, 13, 12, 10, 17, 9, 18, 19, 8, 20, 21, 22, 7, 23, 0, 6, 1, 2, 5, 3, 4}
