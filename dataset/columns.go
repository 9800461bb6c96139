package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// columnNames is what the user asked for. An empty name stands for the usual ones.
type columnNames struct {
	text, label string
	needLabel   bool
	more        []string
}

// columns holds positions, with -1 for a column that is absent.
type columns struct {
	text, label, source, group int
	more                       []int
}

// In each list the first name wins. Two of the others together are ambiguous.
var (
	textNames  = []string{"text", "message", "sms", "body", "content", "transcript", "msg"}
	labelNames = []string{"label", "class", "category", "target"}
)

// missingColumnError lets the search for a header go on to the next line.
type missingColumnError struct{ kind, wanted string }

func (e missingColumnError) Error() string {
	return fmt.Sprintf("no column is named %s: name the right one with --%s-column", e.wanted, e.kind)
}

var underscores = strings.NewReplacer(" ", "_", "-", "_")

// columnName makes "Active Days" and "active_days" one.
func columnName(name string) string { return underscores.Replace(plain(name)) }

func (n columnNames) find(header []string) (c columns, err error) {
	names := make([]string, len(header))
	for i, name := range header {
		names[i] = columnName(name)
	}
	c = columns{label: -1, source: slices.Index(names, "source"), group: slices.Index(names, "group")}
	if c.text, err = findColumn(names, "text", n.text, textNames); err == nil && n.needLabel {
		c.label, err = findColumn(names, "label", n.label, labelNames)
	}
	for _, name := range n.more {
		if c.more = append(c.more, slices.Index(names, columnName(name))); err == nil && c.more[len(c.more)-1] < 0 {
			err = fmt.Errorf("no column is named %q", name)
		}
	}
	return c, err
}

func findColumn(names []string, kind, asked string, usual []string) (int, error) {
	if asked != "" {
		usual = []string{columnName(asked)}
	}
	wanted := usual
	if slices.Contains(names, usual[0]) {
		wanted = usual[:1]
	}
	found := -1
	for i, name := range names {
		if !slices.Contains(wanted, name) {
			continue
		}
		if found >= 0 {
			return 0, fmt.Errorf("both %q and %q could be the %s: name one with --%s-column", names[found], name, kind, kind)
		}
		found = i
	}
	if found < 0 {
		return 0, missingColumnError{kind, `"` + strings.Join(usual, `" or "`) + `"`}
	}
	return found, nil
}

func (c columns) row(cell func(column int) string, line int) Row {
	get := func(column int) string {
		if column < 0 {
			return ""
		}
		return cell(column)
	}
	row := Row{Text: get(c.text), Label: get(c.label), Source: strings.TrimSpace(get(c.source)), Group: strings.TrimSpace(get(c.group)), Line: line}
	for _, column := range c.more {
		row.more = append(row.more, get(column))
	}
	return row
}
