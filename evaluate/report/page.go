package report

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"math"
	"slices"

	"github.com/dialsieve/dialsieve/evaluate"
)

// Beyond these, the tables keep the sources and labels that have the most rows.
const mostSources, mostLabels = 50, 30

// page is what the template shows.
type page struct {
	Options
	evaluate.Report
	Style     template.CSS
	StyleHash string

	Title        string
	Experimental bool
	// Ranked means that there are both fraud and normal rows, which curves and thresholds need.
	AboutFraud, Ranked bool
	Headline           []evaluate.Figure
	Curves, Training   []chart
	Thresholds         []threshold
	Matrix             matrix
	BySource           []source
	Errors             []errorList
}

type source struct {
	Name string
	evaluate.Metrics
}

func newPage(r evaluate.Report, o Options) page {
	x := r.Matrix()
	p := page{Options: o, Report: r, Title: "Evaluation", AboutFraud: x.AboutFraud, Matrix: newMatrix(x), Training: trainingCharts(o.Judges)}
	if len(o.Judges) > 0 && o.Judges[0].Manifest.Name != "" {
		m := o.Judges[0].Manifest
		if p.Title, p.Experimental = m.Name+"@"+m.Version, m.Experimental; len(o.Judges) > 1 {
			p.Title = fmt.Sprintf("%s, %s, in %d folds", m.Name, m.Architecture.Name, len(o.Judges))
		}
	}
	p.Headline = []evaluate.Figure{{Name: "accuracy", Value: r.Accuracy}}
	if p.Ranked = p.AboutFraud && r.Curve.Fraud > 0 && r.Curve.Normal > 0; p.Ranked {
		p.Headline = r.Figures()
		p.Curves = []chart{rocChart(r.Metrics), precisionChart(r.Metrics), reliabilityChart(r.Metrics)}
		p.Thresholds = o.thresholds(r.Curve)
	} else if p.AboutFraud {
		// With one label, such figures as a precision of 100% would say nothing of the model.
		p.Headline = slices.DeleteFunc(append(p.Headline,
			evaluate.Figure{Name: "recall", Value: r.Recall}, evaluate.Figure{Name: "fraud blocked", Value: r.FraudBlocked},
			evaluate.Figure{Name: "false alarms", Value: r.FalseAlarms}, evaluate.Figure{Name: "normal blocked", Value: r.FalseBlocks},
		), func(f evaluate.Figure) bool { return math.IsNaN(float64(f.Value)) })
	}
	names := slices.SortedFunc(maps.Keys(r.Sources), func(a, b string) int { return cmp.Or(r.Sources[b].Rows-r.Sources[a].Rows, cmp.Compare(a, b)) })
	for _, name := range names[:min(len(names), mostSources)] {
		p.BySource = append(p.BySource, source{cmp.Or(name, "(none)"), r.Sources[name]})
	}
	return p
}
