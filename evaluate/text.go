package evaluate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dialsieve/dialsieve/internal/display"
)

// String lays the report out as tables of plain text.
func (r Report) String() string {
	var out strings.Builder
	w, matrix := table{tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)}, r.Matrix()
	w.row("rows", fmt.Sprint(r.Rows))
	w.row("accuracy", r.Accuracy.String())
	last := "right"
	if matrix.AboutFraud {
		w.section(Section{"fraud against normal", r.Figures()})
		last = "flagged"
	}
	for _, s := range r.Trials() {
		w.section(s)
	}
	w.row()
	w.row(slices.Concat([]string{"source", "label", "rows", "as " + matrix.Given[0]}, matrix.Given[1:], []string{last})...)
	w.confusion("all", matrix.Rows)
	for _, source := range slices.Sorted(maps.Keys(r.Sources)) {
		w.confusion(cmp.Or(source, "(none)"), matrix.rowsOf(r.Sources[source]))
	}
	_ = w.Flush()
	return out.String()
}

type table struct{ *tabwriter.Writer }

func (t table) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = display.Line(cell)
	}
	_, _ = fmt.Fprintln(t, strings.Join(cells, "\t")) // A Builder never fails.
}

func (t table) section(s Section) {
	t.row()
	t.row(s.Title)
	for _, f := range s.Figures {
		t.row("  "+f.Name, f.Value.String())
	}
}

func (t table) confusion(source string, rows []MatrixRow) {
	for _, row := range rows {
		cells := []string{source, row.Label, fmt.Sprint(row.Total)}
		for _, count := range row.Counts {
			cells = append(cells, fmt.Sprint(count))
		}
		t.row(append(cells, row.Share.String())...)
	}
}
