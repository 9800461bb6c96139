package report

import (
	"cmp"
	"slices"

	"github.com/dialsieve/dialsieve/evaluate"
)

type matrix struct {
	Given []string
	Rows  []matrixRow
	// Omitted counts the labels that have no row or column.
	Omitted int
}

type matrixRow struct {
	evaluate.MatrixRow
	Cells []cell
}

// cell has a Shade from 0 to 5, by its share of the row.
type cell struct{ Count, Shade int }

func newMatrix(x evaluate.Matrix) (m matrix) {
	totals := map[string]int{}
	for _, row := range x.Rows {
		totals[row.Label] = row.Total
	}
	labels, special := x.Given[:len(x.Given)-2], x.Given[len(x.Given)-2:]
	largest := slices.SortedStableFunc(slices.Values(labels), func(a, b string) int { return totals[b] - totals[a] })
	largest = largest[:min(len(largest), mostLabels)]
	m.Omitted = len(labels) - len(largest)
	shown := func(label string) bool {
		return m.Omitted == 0 || slices.Contains(largest, label) || slices.Contains(special, label)
	}
	m.Given = slices.DeleteFunc(slices.Clone(x.Given), func(label string) bool { return !shown(label) })
	// Rows follow the columns, so that right answers lie on the diagonal. Spam has no column, and comes last.
	column := func(row evaluate.MatrixRow) uint { return uint(slices.Index(x.Given, row.Label)) }
	for _, row := range slices.SortedFunc(slices.Values(x.Rows), func(a, b evaluate.MatrixRow) int { return cmp.Compare(column(a), column(b)) }) {
		if !shown(row.Label) {
			continue
		}
		var cells []cell
		for i, count := range row.Counts {
			if shown(x.Given[i]) {
				cells = append(cells, cell{count, (5*count + row.Total - 1) / max(1, row.Total)})
			}
		}
		m.Rows = append(m.Rows, matrixRow{row, cells})
	}
	return m
}
