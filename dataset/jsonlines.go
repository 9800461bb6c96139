package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// jsonLines finds the columns again only when an object's keys differ from the last one's.
type jsonLines struct {
	in    *lineReader
	names columnNames

	keys, lastKeys []string
	values         []gjson.Result
	columns        columns
	columnsErr     error
}

func (j *jsonLines) next() (Row, error) {
	l, err := j.in.nextFilled()
	if err != nil {
		return Row{Line: l.number}, err
	}
	row, err := j.parse(l)
	if err != nil {
		return Row{Line: l.number}, &RowError{Line: l.number, Err: err}
	}
	return row, nil
}

func (j *jsonLines) parse(l line) (Row, error) {
	if !strings.HasPrefix(strings.TrimSpace(l.text), "{") {
		return Row{}, errors.New("not a JSON object: JSON Lines has one whole object on each line, and no array around them")
	}
	// gjson takes what is not valid too, and its own check has no limit on depth.
	if !json.Valid([]byte(l.text)) {
		return Row{}, fmt.Errorf("not one whole JSON object: %w", json.Unmarshal([]byte(l.text), new(json.RawMessage)))
	}
	j.keys, j.values = j.keys[:0], j.values[:0]
	for key, value := range gjson.Parse(l.text).ForEach {
		j.keys, j.values = append(j.keys, key.Str), append(j.values, value)
	}
	if len(j.keys) == 0 || !slices.Equal(j.keys, j.lastKeys) {
		j.columns, j.columnsErr = j.names.find(j.keys)
		j.lastKeys = append(j.lastKeys[:0], j.keys...)
	}
	if j.columnsErr != nil {
		return Row{}, j.columnsErr
	}
	if j.values[j.columns.text].Type == gjson.JSON {
		return Row{}, fmt.Errorf("%q is not a string", j.keys[j.columns.text])
	}
	return j.columns.row(j.cell, l.number), nil
}

// cell is empty for null, and for what is nested.
func (j *jsonLines) cell(column int) string {
	switch value := j.values[column]; value.Type {
	case gjson.String, gjson.Null, gjson.JSON:
		return value.Str
	default:
		return value.Raw
	}
}
