package evaluate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/internal/display"
)

// String lays the report out as tables of plain text.
func (r Report) String() string {
	var out strings.Builder
	w := table{tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)}
	w.row("rows", fmt.Sprint(r.Rows))
	w.row("accuracy", r.Accuracy.String())
	if r.aboutFraud() {
		w.figures("fraud against normal", []figure{
			{"balanced error", r.BalancedError}, {"recall", r.Recall}, {"false alarms", r.FalseAlarms},
			{"precision", r.Precision}, {"F1", r.F1}, {"ROC AUC", r.AUC}, {"average precision", r.AveragePrecision},
			{"recall at 1% false alarms", r.RecallAt1}, {"calibration error", r.CalibrationError},
			{"precision at 1 in 1,000", r.RarePrecision}, {"fraud blocked", r.FraudBlocked}, {"normal blocked", r.FalseBlocks},
		})
	}
	if c := r.Calls; c != nil {
		w.figures("four calls joined", []figure{
			{"fraud first, caught", c.JoinedCaught[0]}, {"fraud second, caught", c.JoinedCaught[1]},
			{"fraud third, caught", c.JoinedCaught[2]}, {"fraud last, caught", c.JoinedCaught[3]}, {"false alarms", c.JoinedFalseAlarms},
		})
		w.figures("live", []figure{{"alert within 400 characters", c.EarlyAlerts}, {"false alerts", c.FalseAlerts}})
	}
	if len(r.Evaded) > 0 {
		var recalls []figure
		for _, e := range Evasions() {
			recalls = append(recalls, figure{e.Name, r.Evaded[e.Name]})
		}
		w.figures("recall under evasion", recalls)
	}
	r.confusion(w)
	_ = w.Flush()
	return out.String()
}

func (r Report) aboutFraud() bool {
	var rows []dataset.Row
	for label := range r.Confusion {
		rows = append(rows, dataset.Row{Label: label})
	}
	return dataset.AboutFraud(rows)
}

// confusion ends each row with the share flagged as fraud or, for other labels, the share right.
func (r Report) confusion(w table) {
	given, last, aboutFraud := []string{"normal", "promo", "fraud"}, "flagged", r.aboutFraud()
	if !aboutFraud {
		given, last = nil, "right"
		for truth, counts := range r.Confusion {
			given = slices.AppendSeq(append(given, truth), maps.Keys(counts))
		}
		given = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(given))), func(label string) bool { return label == "unknown" || label == Failed })
	}
	given = append(given, "unknown", Failed)
	w.row()
	w.row(slices.Concat([]string{"source", "label", "rows", "as " + given[0]}, given[1:], []string{last})...)
	part := func(source string, m Metrics) {
		for _, truth := range slices.Sorted(maps.Keys(m.Confusion)) {
			cells, total, counted := []string{source, truth, ""}, 0, truth
			for _, label := range given {
				cells = append(cells, fmt.Sprint(m.Confusion[truth][label]))
				total += m.Confusion[truth][label]
			}
			if cells[2] = fmt.Sprint(total); aboutFraud {
				counted = dataset.Fraud
			}
			w.row(append(cells, share(m.Confusion[truth][counted], total).String())...)
		}
	}
	part("all", r.Metrics)
	for _, source := range slices.Sorted(maps.Keys(r.Sources)) {
		part(cmp.Or(source, "(none)"), r.Sources[source])
	}
}

type table struct{ *tabwriter.Writer }

type figure struct {
	name  string
	value Share
}

func (t table) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = display.Line(cell)
	}
	_, _ = fmt.Fprintln(t, strings.Join(cells, "\t")) // A Builder never fails.
}

func (t table) figures(title string, figures []figure) {
	t.row()
	t.row(title)
	for _, f := range figures {
		t.row("  "+f.name, f.value.String())
	}
}
