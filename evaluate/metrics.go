package evaluate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
)

// Share is a fraction of 1. It is NaN, and null in JSON, where there were no rows to measure it on.
type Share float64

func share(part, whole int) Share { return Share(part) / Share(whole) }

func (s Share) String() string {
	if math.IsNaN(float64(s)) {
		return "-"
	}
	return fmt.Sprintf("%.2f%%", 100*float64(s))
}

// MarshalJSON implements [json.Marshaler].
func (s Share) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(s)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(s))
}

// Failed stands in the confusion matrix for rows that gave an error.
const Failed = "error"

// Metrics are the figures for a set of rows. Accuracy and Confusion take in all of them.
// The rest set fraud against normal, and fraud that gets any other label, or an error, is missed.
type Metrics struct {
	Rows int `json:"rows"`
	// Accuracy takes Promo or Fraud as right for spam, and Unknown as always wrong.
	Accuracy         Share `json:"accuracy"`
	Precision        Share `json:"precision"`
	Recall           Share `json:"recall"`
	F1               Share `json:"f1"`
	FalseAlarms      Share `json:"false_alarms"`
	BalancedError    Share `json:"balanced_error"`
	AUC              Share `json:"roc_auc"`
	AveragePrecision Share `json:"average_precision"`
	// RecallAt1 is the fraud that scores above all but 1% of normal, whatever the model's threshold.
	RecallAt1 Share `json:"recall_at_1_percent"`
	// CalibrationError is the mean gap between score and share of fraud, over ten equal ranges of score.
	CalibrationError Share `json:"calibration_error"`
	// RarePrecision is the precision to expect where one input in a thousand is fraud, and the rest are normal.
	RarePrecision Share `json:"precision_at_1_in_1000"`
	FraudBlocked  Share `json:"fraud_blocked"`
	FalseBlocks   Share `json:"false_blocks"`
	// Confusion counts rows by their own label, then by the label given, or Failed.
	Confusion map[string]map[string]int `json:"confusion"`
	// Curve gives the figures that go by score.
	Curve Curve `json:"-"`
}

// Report is the figures for all rows, and for each source.
type Report struct {
	Metrics
	Sources map[string]Metrics `json:"sources,omitempty"`
	// Calls is for the caller to fill in, from [Calls].
	Calls *CallReport `json:"calls,omitempty"`
	// Evaded is for the caller to fill in, from [Evade].
	Evaded map[string]Share `json:"recall_under_evasion,omitempty"`
}

// Summarize computes the figures. Spam counts as fraud where [dataset.ResolveSpam] says so.
func Summarize(outcomes []Outcome) Report {
	outcomes = resolveSpam(outcomes)
	bySource := map[string][]Outcome{}
	for _, o := range outcomes {
		bySource[o.Row.Source] = append(bySource[o.Row.Source], o)
	}
	report := Report{Metrics: measure(outcomes), Sources: map[string]Metrics{}}
	if len(bySource[""]) < len(outcomes) {
		for source, part := range bySource {
			report.Sources[source] = measure(part)
		}
	}
	return report
}

func resolveSpam(outcomes []Outcome) []Outcome {
	if !slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Row.Label == dataset.Spam }) {
		return outcomes
	}
	rows := make([]dataset.Row, len(outcomes))
	for i, o := range outcomes {
		rows[i] = o.Row
	}
	outcomes = slices.Clone(outcomes)
	for i, row := range dataset.ResolveSpam(rows) {
		outcomes[i].Row = row
	}
	return outcomes
}

func measure(outcomes []Outcome) Metrics {
	m := Metrics{Rows: len(outcomes), Confusion: map[string]map[string]int{}}
	blocked, right := map[string]int{}, 0
	var ranked []scored
	for _, o := range outcomes {
		truth, given := o.Row.Label, cmp.Or(string(o.Result.Label), Failed)
		if m.Confusion[truth] == nil {
			m.Confusion[truth] = map[string]int{}
		}
		m.Confusion[truth][given]++
		if o.Result.Action == detector.Block {
			blocked[truth]++
		}
		if given == truth || (truth == dataset.Spam && (given == dataset.Promo || given == dataset.Fraud)) {
			right++
		}
		if truth == dataset.Fraud || truth == dataset.Normal {
			ranked = append(ranked, scored{o.Result.Score, truth == dataset.Fraud})
		}
	}
	m.Curve = sweep(ranked)
	fraud, normal := m.Curve.Fraud, m.Curve.Normal
	judged := m.Curve.point(step{caught: m.Confusion[dataset.Fraud][dataset.Fraud], alarms: m.Confusion[dataset.Normal][dataset.Fraud]})
	m.Accuracy = share(right, m.Rows)
	m.Precision, m.Recall, m.FalseAlarms = judged.Precision, judged.Recall, judged.FalseAlarms
	m.F1 = share(2*judged.Caught, judged.Caught+judged.Alarms+fraud)
	m.BalancedError = (1 - m.Recall + m.FalseAlarms) / 2
	m.FraudBlocked, m.FalseBlocks = share(blocked[dataset.Fraud], fraud), share(blocked[dataset.Normal], normal)
	m.RarePrecision = judged.Forecast(0.001).Precision
	m.CalibrationError = m.Curve.calibrationError()
	m.AUC, m.AveragePrecision, m.RecallAt1 = m.Curve.areas()
	return m
}
