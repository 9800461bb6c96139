package cdrfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/dialsieve/dialsieve/features"
)

func init() { Register("twilio", twilio) }

type twilioCall struct {
	SID     string `json:"sid"`
	Parent  string `json:"parent_call_sid"`
	From    string `json:"from"`
	To      string `json:"to"`
	Status  string `json:"status"`
	Start   string `json:"start_time"`
	Created string `json:"date_created"`
	// Duration is text in the API, and may be a number or null.
	Duration json.RawMessage `json:"duration"`
}

// twilio reads one Call resource a line, as Bulk Export writes them, or the API's CSV.
func twilio(first *Row, _ Options) *Layout {
	if c := new(twilioCall); json.Unmarshal([]byte(first.Line), c) == nil && c.SID != "" && c.Status != "" {
		return &Layout{Parse: func(row *Row, r *features.Record) error {
			var c twilioCall
			if err := json.Unmarshal([]byte(row.Line), &c); err != nil {
				return err
			}
			return c.fill(row, r, strings.Trim(string(c.Duration), `"`))
		}}
	}
	sid, parent, from, to := first.Column("Sid", "CallSid"), first.Column("ParentCallSid"), first.Column("From"), first.Column("To")
	status, start, created, duration := first.Column("Status"), first.Column("StartTime"), first.Column("DateCreated"), first.Column("Duration")
	if min(sid, from, to, status, start, duration) < 0 {
		return nil
	}
	return &Layout{Header: true, Parse: func(row *Row, r *features.Record) error {
		c := twilioCall{
			SID: row.Text(sid), Parent: row.Text(parent), From: row.Number(from), To: row.Number(to),
			Status: row.Text(status), Start: row.Text(start), Created: row.Text(created),
		}
		return c.fill(row, r, row.Text(duration))
	}}
}

func (c *twilioCall) fill(row *Row, r *features.Record, duration string) error {
	if !strings.HasPrefix(c.SID, "CA") {
		return cmp.Or(row.Err(), errors.New("the sid is not a call's, which starts with CA"))
	}
	r.Caller, r.Callee, r.ID, r.Link, r.Talk = c.From, c.To, c.SID, c.Parent, row.Duration(duration)
	r.Start, r.AsWritten = row.Time(cmp.Or(c.Start, c.Created))
	if r.Answered = strings.EqualFold(c.Status, "completed") || strings.EqualFold(c.Status, "in-progress"); c.Parent != "" {
		r.Leg = features.Branch
	}
	return row.Err()
}
