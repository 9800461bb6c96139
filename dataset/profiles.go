package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dialsieve/dialsieve/features"
)

// LabelProfiles makes a row of each profile: Fraud if its caller is on the list, and otherwise Normal.
// spell gives a number its one spelling, as a tracker's Spell does. A caller's rows are one group.
func LabelProfiles(profiles []features.Profile, fraud []string, spell func(string) string) ([]Row, error) {
	listed, found := map[string]bool{}, false
	for _, number := range fraud {
		listed[spell(number)] = true
	}
	rows := make([]Row, len(profiles))
	for i := range profiles {
		rows[i] = Row{Profile: &profiles[i], Label: Normal, Group: profiles[i].Caller}
		if listed[spell(profiles[i].Caller)] {
			rows[i].Label, found = Fraud, true
		}
	}
	if !found {
		return nil, errors.New("no number on the list of fraud made a call in the records: if they are spelt differently, give --region")
	}
	return rows, nil
}

// counts is how many of the first profileColumns are whole numbers.
const counts = 4

// profileColumns are the figures that [features.Behaviour] needs.
var profileColumns = []string{"calls", "peers", "outgoing", "active_days", "mean_seconds", "median_seconds", "median_calls_per_peer"}

// ReadProfiles reads labelled callers whose figures are already added up over months, and leaves out those without calls. The columns
// are named as a profile's fields are in JSON, or else as columns says. extra names more, for [features.Profile.Extra].
func ReadProfiles(r io.Reader, name string, o Options, columns map[string]string, extra []string) ([]Row, error) {
	for field := range columns {
		if field != "caller" && !slices.Contains(profileColumns, field) {
			return nil, fmt.Errorf("a table of profiles has no field %.40q: it has caller, %s", field, strings.Join(profileColumns, ", "))
		}
	}
	var names []string
	for _, field := range profileColumns {
		names = append(names, cmp.Or(columns[field], field))
	}
	o.TextColumn, names = cmp.Or(columns["caller"], o.TextColumn, "caller"), append(names, extra...)
	rows, err := readLabelled(r, name, o, names)
	if err != nil {
		return nil, err
	}
	twoWay := false
	for i, row := range rows {
		p, err := profileOf(row, names)
		if err != nil {
			return nil, &RowError{Line: row.Line, Err: err}
		}
		rows[i] = Row{Profile: p, Label: row.Label, Source: row.Source, Group: cmp.Or(row.Group, p.Caller), Line: row.Line}
		twoWay = twoWay || p.Outgoing < p.Calls
	}
	for _, row := range rows {
		row.Profile.TwoWay = twoWay
	}
	return slices.DeleteFunc(rows, func(r Row) bool { return r.Profile.Calls == 0 }), nil
}

func profileOf(row Row, names []string) (*features.Profile, error) {
	own, extra := make([]float64, len(profileColumns)), map[string]float64{}
	for i, cell := range row.more {
		switch figure, err := parseFigure(cell, i < counts); {
		case err != nil:
			return nil, fmt.Errorf("%s is %.40q, which %w", names[i], cell, err)
		case i >= len(own):
			extra[names[i]] = figure
		case !math.IsNaN(figure):
			own[i] = figure
		}
	}
	p := &features.Profile{
		Caller: strings.TrimSpace(row.Text), Calls: int(own[0]), Peers: int(own[1]), Outgoing: int(own[2]), ActiveDays: int(own[3]),
		MeanSeconds: own[4], MedianSeconds: own[5], MedianCallsPerPeer: own[6], Extra: extra,
	}
	return p, p.Check()
}
