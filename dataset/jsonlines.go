package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

func nextJSON(in *lineReader, names columnNames) (Row, error) {
	l, err := in.nextFilled()
	if err != nil {
		return Row{Line: l.number}, err
	}
	row, err := parseJSON(l, names)
	if err != nil {
		return Row{Line: l.number}, &RowError{l.number, err}
	}
	return row, nil
}

func parseJSON(l line, names columnNames) (Row, error) {
	if !strings.HasPrefix(strings.TrimSpace(l.text), "{") {
		return Row{}, errors.New("not a JSON object: JSON Lines has one whole object on each line, and no array around them")
	}
	var object map[string]scalar
	if err := json.Unmarshal([]byte(l.text), &object); err != nil {
		return Row{}, fmt.Errorf("not one whole JSON object: %w", err)
	}
	keys := slices.Sorted(maps.Keys(object))
	c, err := names.find(keys)
	if err != nil {
		return Row{}, err
	}
	if object[keys[c.text]].nested {
		return Row{}, fmt.Errorf("%q is not a string", keys[c.text])
	}
	return c.row(func(column int) string { return object[keys[column]].text }, l.number), nil
}

// scalar is a JSON value as text. It is empty for null.
type scalar struct {
	text   string
	nested bool
}

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', 'n':
		return json.Unmarshal(data, &s.text)
	case '{', '[':
		s.nested = true
	default:
		s.text = string(data)
	}
	return nil
}
