package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/dialsieve/dialsieve/evaluate"
)

var asJudged = []legend{{"first", "every threshold"}, {"second", "as judged"}}

func rocChart(m evaluate.Metrics) chart {
	c := chart{
		Title: "ROC", Caption: fmt.Sprintf("The area is %v, on a linear scale.", m.AUC), Legend: asJudged,
		X: logShares("false alarms, log scale", m.Curve.Normal), Y: shares("recall", bottom, top),
	}
	p := &pen{move: acrossThenUp}
	c.draw(p, 0, 0)
	for at := range m.Curve.Points() {
		c.draw(p, float64(at.FalseAlarms), float64(at.Recall))
	}
	c.add("first", p)
	c.mark("second", float64(m.FalseAlarms), float64(m.Recall), 4, fmt.Sprintf("recall %v, false alarms %v", m.Recall, m.FalseAlarms))
	return c
}

func precisionChart(m evaluate.Metrics) chart {
	c := chart{
		Title: "Precision and recall", Caption: fmt.Sprintf("The area is %v, at these rows' share of fraud.", m.AveragePrecision), Legend: asJudged,
		X: shares("recall", left, right), Y: shares("precision", bottom, top),
	}
	p := &pen{move: upThenAcross}
	for at := range m.Curve.Points() {
		if p.path.Len() == 0 {
			c.draw(p, 0, float64(at.Precision))
		}
		c.draw(p, float64(at.Recall), float64(at.Precision))
	}
	c.add("first", p)
	c.mark("second", float64(m.Recall), float64(m.Precision), 4, fmt.Sprintf("recall %v, precision %v", m.Recall, m.Precision))
	return c
}

func reliabilityChart(m evaluate.Metrics) chart {
	c := chart{
		Title: "Calibration", Caption: fmt.Sprintf("The mean gap is %v. Larger dots hold more rows.", m.CalibrationError),
		Legend: []legend{{"first", "ten ranges of score"}, {"guide", "perfect"}},
		X:      linear("mean score", left, right, 0.2, 5, short), Y: shares("share that is fraud", bottom, top),
	}
	diagonal, p := &pen{move: straight}, &pen{move: straight}
	c.draw(diagonal, 0, 0)
	c.draw(diagonal, 1, 1)
	c.add("guide", diagonal)
	for _, b := range m.Curve.Reliability() {
		if b.Rows > 0 {
			radius := 2.5 + 6*math.Sqrt(float64(b.Rows)/float64(m.Curve.Fraud+m.Curve.Normal))
			c.draw(p, float64(b.Score), float64(b.Fraud))
			c.mark("first", float64(b.Score), float64(b.Fraud), radius, fmt.Sprintf("rows: %s, fraud: %v", count(b.Rows), b.Fraud))
		}
	}
	c.add("first", p)
	return c
}

// trainingCharts has one for each of the first judges that recorded its losses.
func trainingCharts(judges []Judge) (charts []chart) {
	const most = 12
	for fold, j := range judges[:min(len(judges), most)] {
		t := j.Manifest.Training
		if t.KeptEpoch < 1 || t.KeptEpoch > len(t.ValidationLosses) {
			continue
		}
		epochs := len(t.ValidationLosses)
		c := chart{
			Title: "Loss", Caption: fmt.Sprintf("Epoch %d of %d was kept.", t.KeptEpoch, epochs),
			Legend: []legend{{"first", "training"}, {"second", "validation"}},
			X:      upTo("epoch", left, right, float64(epochs), 1),
			Y:      upTo("loss", bottom, top, slices.Max(slices.Concat(t.Losses, t.ValidationLosses)), 1e-6),
		}
		if len(judges) > 1 {
			c.Title = fmt.Sprint("Fold ", fold+1)
		}
		c.losses("first", t.Losses, t.KeptEpoch)
		c.losses("second", t.ValidationLosses, t.KeptEpoch)
		charts = append(charts, c)
	}
	return charts
}

func (c *chart) losses(class string, losses []float64, kept int) {
	p := &pen{move: straight}
	for i, loss := range losses {
		if c.draw(p, float64(i+1), loss); i+1 == kept {
			c.mark(class, float64(kept), loss, 4, fmt.Sprintf("epoch %d: %.4f", kept, loss))
		}
	}
	c.add(class, p)
}
