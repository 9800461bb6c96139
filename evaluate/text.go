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
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	row := func(cells ...string) { _, _ = fmt.Fprintln(w, strings.Join(cells, "\t")) } // A Builder never fails.
	row("rows", fmt.Sprint(r.Rows))
	row("accuracy", r.Accuracy.String())
	row()
	row("fraud against normal")
	for _, figure := range []struct {
		name  string
		value Share
	}{
		{"balanced error", r.BalancedError}, {"recall", r.Recall}, {"false alarms", r.FalseAlarms},
		{"precision", r.Precision}, {"F1", r.F1}, {"ROC AUC", r.AUC}, {"average precision", r.AveragePrecision},
		{"fraud blocked", r.FraudBlocked}, {"normal blocked", r.FalseBlocks},
	} {
		row("  "+figure.name, figure.value.String())
	}

	row()
	given := []string{"normal", "promo", "fraud", "unknown", Failed}
	row(slices.Concat([]string{"source", "label", "rows", "as " + given[0]}, given[1:], []string{"flagged"})...)
	confusion := func(source string, m Metrics) {
		for _, truth := range slices.Sorted(maps.Keys(m.Confusion)) {
			cells, total := []string{source, display.Line(truth), ""}, 0
			for _, label := range given {
				cells = append(cells, fmt.Sprint(m.Confusion[truth][label]))
				total += m.Confusion[truth][label]
			}
			cells[2] = fmt.Sprint(total)
			row(append(cells, share(m.Confusion[truth]["fraud"], total).String())...)
		}
	}
	confusion("all", r.Metrics)
	for _, source := range slices.Sorted(maps.Keys(r.Sources)) {
		confusion(display.Line(cmp.Or(source, "(none)")), r.Sources[source])
	}
	_ = w.Flush()
	return out.String()
}
