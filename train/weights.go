package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dialsieve/dialsieve/dataset"
)

// sourceWeights weighs a row by one over the root of its group's size, and of its source's,
// so that neither a template nor a large source drowns the rest. The mean is 1.
func sourceWeights(rows []dataset.Row) []float64 {
	groups := dataset.Groups(rows)
	inGroup, inSource := map[int]float64{}, map[string]float64{}
	for i, row := range rows {
		inGroup[groups[i]]++
		inSource[row.Source]++
	}
	weights := make([]float64, len(rows))
	for i, row := range rows {
		weights[i] = 1 / math.Sqrt(inGroup[groups[i]]*inSource[row.Source])
	}
	return withMeanOne(weights)
}

// validationWeights leave fraud at most a fifth of the weight among calls. Collections
// of calls are often mostly fraud, and scores calibrated to that would flag a bare greeting.
// Spam counts little, since it says nothing of the line between promotion and fraud.
func validationWeights(rows []dataset.Row, calls bool) []float64 {
	const mostFraud, spamWeight = 0.2, 0.1
	weights, fraud := sourceWeights(rows), 0.0
	for i, row := range rows {
		if row.Label == dataset.Fraud {
			fraud += weights[i] / float64(len(rows))
		}
	}
	for i, row := range rows {
		if row.Label == dataset.Spam {
			weights[i] *= spamWeight
		}
		if calls && row.Label == dataset.Fraud && fraud > mostFraud && fraud < 1 {
			weights[i] *= mostFraud / (1 - mostFraud) * (1 - fraud) / fraud
		}
	}
	return withMeanOne(weights)
}

func withMeanOne(weights []float64) []float64 {
	floats.Scale(float64(len(weights))/floats.Sum(weights), weights)
	return weights
}

// balance divides weights by the root of their label's total. Making the totals equal
// goes too far: the rare label's few wrong rows then cause false alarms.
func balance(rows []dataset.Row, weights []float64) []float64 {
	totals := map[string]float64{}
	for i, row := range rows {
		totals[row.Label] += weights[i]
	}
	for i, row := range rows {
		weights[i] /= math.Sqrt(totals[row.Label])
	}
	return withMeanOne(weights)
}
