package report

import (
	"fmt"
	"math"
	"strings"
)

// The edges of a plot, in the template's view box of 340 by 280.
const left, right, top, bottom = 52, 324, 12, 236

// chart is in the units of the view box.
type chart struct {
	Title, Caption string
	X, Y           axis
	Lines          []line
	Dots           []dot
	Legend         []legend
}

type axis struct {
	Title string
	Ticks []tick
	place func(value float64) float64
}

type tick struct {
	At    float64
	Label string
}

type line struct{ Class, Path string }

type dot struct {
	X, Y, Radius float64
	Class, Title string
}

type legend struct{ Class, Name string }

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

// linear runs from 0 to a whole number of steps, between two edges.
func linear(title string, from, to, step float64, steps int, label func(float64) string) axis {
	a := axis{Title: title, place: func(value float64) float64 {
		return tenths(from + (to-from)*min(1, max(0, value/step/float64(steps))))
	}}
	for i := range steps + 1 {
		a.Ticks = append(a.Ticks, tick{a.place(float64(i) * step), label(float64(i) * step)})
	}
	return a
}

func percent(share float64) string { return short(100*share) + "%" }

func shares(title string, from, to float64) axis { return linear(title, from, to, 0.2, 5, percent) }

// upTo has round steps, none below least, that reach most.
func upTo(title string, from, to, most, least float64) axis {
	step := math.Pow(10, math.Floor(math.Log10(max(least, most/6))))
	for _, factor := range []float64{1, 2, 5, 10} {
		if factor*step >= most/6 {
			step *= factor
			break
		}
	}
	return linear(title, from, to, step, max(1, int(math.Ceil(most/step))), func(value float64) string { return fmt.Sprintf("%.4g", value) })
}

// logShares is horizontal, for shares of so many rows. None at all is put a decade before the least.
func logShares(title string, rows int) axis {
	decades := 1 + max(1, int(math.Ceil(math.Log10(float64(rows)))))
	a := axis{Title: title, Ticks: []tick{{left, "0"}}, place: func(share float64) float64 {
		return tenths(left + (right-left)*max(0, 1+math.Log10(share)/float64(decades)))
	}}
	for d := range decades {
		t := tick{At: a.place(math.Pow10(-d))}
		if decades <= 5 || (d%2 == 0 && d < decades-1) {
			t.Label = percent(math.Pow10(-d))
		}
		a.Ticks = append(a.Ticks, t)
	}
	return a
}

// pen draws a path. It skips points within half a unit of the last, so a path's size goes by its length, not by the rows.
type pen struct {
	// move is the format of a segment, given its end's x and y.
	move string
	path strings.Builder
	x, y float64
}

const straight, acrossThenUp, upThenAcross = "L%g %g", "H%gV%g", "V%[2]gH%[1]g"

func (p *pen) to(x, y float64) {
	move := p.move
	if p.path.Len() == 0 {
		move = "M%g %g"
	} else if max(math.Abs(x-p.x), math.Abs(y-p.y)) < 0.5 {
		return
	}
	p.x, p.y = x, y
	_, _ = fmt.Fprintf(&p.path, move, x, y) // A Builder never fails.
}

func (c *chart) draw(p *pen, x, y float64) { p.to(c.X.place(x), c.Y.place(y)) }

func (c *chart) add(class string, p *pen) { c.Lines = append(c.Lines, line{class, p.path.String()}) }

func (c *chart) mark(class string, x, y, radius float64, title string) {
	if !math.IsNaN(x + y) {
		c.Dots = append(c.Dots, dot{c.X.place(x), c.Y.place(y), tenths(radius), class, title})
	}
}
