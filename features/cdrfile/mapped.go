package cdrfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dialsieve/dialsieve/features"
)

// mapped is the format of any table, by Options.Columns.
const mapped = "csv"

func init() {
	Register(mapped, func(first *Row, o Options) *Layout {
		if len(o.Columns) == 0 {
			return nil
		}
		return mappedLayout(first, func(field string) []string { return strings.Fields(strings.ReplaceAll(o.Columns[field], " ", "_")) }, true)
	})
	Register("paper", func(first *Row, _ Options) *Layout {
		return mappedLayout(first, func(field string) []string { return paperColumns[field] }, false)
	})
}

// paperColumns has the paper's names, and then plainer ones.
var paperColumns = map[string][]string{
	"caller": {"calling_number", "caller"}, "callee": {"called_number", "callee"}, "start": {"start_time", "start", "timestamp"},
	"duration": {"call_duration", "billsec", "duration"}, "end": {"end_time"}, "place": {"called_location"},
}

// The first three fields are needed.
var fields = []string{"caller", "callee", "start", "duration", "end", "place", "id", "status", "method"}

func checkColumns(columns map[string]string) error {
	for field := range columns {
		if !slices.Contains(fields, field) {
			return fmt.Errorf("--columns has no field %.40q: it has %s", field, strings.Join(fields, ", "))
		}
	}
	if columns["caller"] == "" || columns["callee"] == "" || columns["start"] == "" || columns["duration"]+columns["end"]+columns["method"] == "" {
		return errors.New("--columns needs caller, callee, start, and one of duration, end and method")
	}
	if columns["method"] != "" && columns["id"] == "" {
		return errors.New("--columns needs an id, to pair each BYE with its INVITE")
	}
	return nil
}

type columns struct{ caller, callee, start, duration, end, place, id, status, method, width int }

// mappedLayout returns nil unless the header has the needed columns or, if strict, every one that is named.
func mappedLayout(first *Row, namesOf func(field string) []string, strict bool) *Layout {
	c, header := columns{width: len(first.Cells())}, false
	for i, column := range []*int{&c.caller, &c.callee, &c.start, &c.duration, &c.end, &c.place, &c.id, &c.status, &c.method} {
		names := namesOf(fields[i])
		if number, err := strconv.Atoi(strings.Join(names, "")); err == nil && number > 0 && number <= c.width {
			*column = number - 1
		} else if *column = first.Column(names...); *column >= 0 {
			header = true
		} else if i < 3 || (strict && len(names) > 0) {
			return nil
		}
	}
	if max(c.duration, c.end, c.method) < 0 || (!header && (isTitle(first.Line) || !hasDigit(first.Line))) {
		return nil
	}
	return &Layout{Header: header, Parse: c.parse}
}

func (c *columns) parse(row *Row, r *features.Record) error {
	if len(row.Cells()) > c.width && row.width() > c.width && c.method < 0 { // Rows of transactions differ in width.
		return fmt.Errorf("the row has %d columns, where there should be %d", row.width(), c.width)
	}
	row.Call(r, c.caller, c.callee, c.start)
	r.Place, r.ID = row.Text(c.place), row.Text(c.id)
	if c.duration >= 0 {
		r.Talk = row.Duration(row.Text(c.duration))
	} else if text := row.Text(c.end); text != "" {
		end, _ := row.Time(text)
		r.Talk = end.Sub(r.Start)
	}
	if c.status >= 0 {
		readStatus(row, r, row.Text(c.status))
	}
	if c.method < 0 {
		return row.Err()
	}
	switch method := row.Text(c.method); strings.ToUpper(method) {
	case "INVITE":
	case "BYE":
		r.Leg, r.Talk = features.Hangup, 0
	case "ACK", "CANCEL", "INFO", "KDMQ", "MESSAGE", "NOTIFY", "OPTIONS", "PRACK", "PUBLISH", "REFER", "REGISTER", "SUBSCRIBE", "UPDATE":
		return cmp.Or(row.Err(), ErrSkip)
	default:
		row.fail("%.30q is no SIP method, such as INVITE", method)
	}
	return row.Err()
}

// readStatus drops the talk of a call that was not answered, which is only its ringing.
func readStatus(row *Row, r *features.Record, status string) {
	if len(status) >= 3 && status[0]-'1' < 6 && status[1]-'0' <= 9 && status[2]-'0' <= 9 {
		r.Answered = status[0] == '2'
	} else {
		switch plainName(status) {
		case "answered", "answer", "completed", "ok":
			r.Answered = true
		case "noanswer", "notanswered", "unanswered", "missed", "busy", "failed", "rejected", "congestion", "cancel", "canceled", "cancelled", "chanunavail":
		default:
			if status != "" && r.Talk > 0 {
				row.fail("the status %.30q does not tell whether the call was answered: it must be a SIP code, or such as ANSWERED or BUSY", status)
			}
			return
		}
	}
	if !r.Answered {
		r.Talk = 0
	}
}
