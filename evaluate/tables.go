package evaluate

import (
	"maps"
	"slices"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
)

// Figure is a share, with its name for people.
type Figure struct {
	Name  string
	Value Share
}

// Section is figures that belong together.
type Section struct {
	Title   string
	Figures []Figure
}

// Trials returns the figures of Calls and Evaded, where there are any.
func (r Report) Trials() (sections []Section) {
	if c := r.Calls; c != nil {
		sections = append(sections, Section{"four calls joined", []Figure{
			{"fraud first, caught", c.JoinedCaught[0]}, {"fraud second, caught", c.JoinedCaught[1]},
			{"fraud third, caught", c.JoinedCaught[2]}, {"fraud last, caught", c.JoinedCaught[3]}, {"false alarms", c.JoinedFalseAlarms},
		}}, Section{"live", []Figure{{"alert within 400 characters", c.EarlyAlerts}, {"false alerts", c.FalseAlerts}}})
	}
	if len(r.Evaded) > 0 {
		var recalls []Figure
		for _, e := range Evasions() {
			recalls = append(recalls, Figure{e.Name, r.Evaded[e.Name]})
		}
		sections = append(sections, Section{"recall under evasion", recalls})
	}
	return sections
}

// Figures returns those that set fraud against normal.
func (m Metrics) Figures() []Figure {
	return []Figure{
		{"balanced error", m.BalancedError}, {"recall", m.Recall}, {"false alarms", m.FalseAlarms},
		{"precision", m.Precision}, {"F1", m.F1}, {"ROC AUC", m.AUC}, {"average precision", m.AveragePrecision},
		{"recall at 1% false alarms", m.RecallAt1}, {"calibration error", m.CalibrationError},
		{"precision at 1 in 1,000", m.RarePrecision}, {"fraud blocked", m.FraudBlocked}, {"normal blocked", m.FalseBlocks},
	}
}

// Matrix is [Metrics.Confusion] in order.
type Matrix struct {
	// AboutFraud is false for other labels, such as topics, whose only figure is accuracy.
	AboutFraud bool
	// Given names the columns. The last two are unknown and [Failed].
	Given []string
	Rows  []MatrixRow
}

// MatrixRow is the rows that have one label.
type MatrixRow struct {
	Label  string
	Total  int
	Counts []int
	// Share is of those flagged as fraud or, for other labels, of those that are right.
	Share Share
}

// Matrix lays the confusion matrix out.
func (m Metrics) Matrix() Matrix {
	const unknown = string(detector.Unknown)
	var truths []dataset.Row
	given := map[string]bool{}
	for truth, counts := range m.Confusion {
		truths = append(truths, dataset.Row{Label: truth})
		for label := range counts {
			given[label] = true
		}
	}
	x := Matrix{Given: []string{dataset.Normal, dataset.Promo, dataset.Fraud, unknown, Failed}}
	x.AboutFraud = dataset.AboutFraud(truths)
	for label := range given {
		x.AboutFraud = x.AboutFraud && slices.Contains(x.Given, label)
	}
	if !x.AboutFraud {
		for truth := range m.Confusion {
			given[truth] = true
		}
		delete(given, unknown)
		delete(given, Failed)
		x.Given = append(slices.Sorted(maps.Keys(given)), unknown, Failed)
	}
	x.Rows = x.rowsOf(m)
	return x
}

// rowsOf lays any part of the rows out in the matrix's columns.
func (x Matrix) rowsOf(m Metrics) (rows []MatrixRow) {
	for _, truth := range slices.Sorted(maps.Keys(m.Confusion)) {
		row, counts, counted := MatrixRow{Label: truth}, m.Confusion[truth], truth
		for _, label := range x.Given {
			row.Counts, row.Total = append(row.Counts, counts[label]), row.Total+counts[label]
		}
		if x.AboutFraud {
			counted = dataset.Fraud
		}
		row.Share = share(counts[counted], row.Total)
		rows = append(rows, row)
	}
	return rows
}
