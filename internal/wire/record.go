// Package wire is the JSON form of a call record, which golden fixtures and Kafka topics share.
package wire

import (
	"errors"
	"time"

	"github.com/dialsieve/dialsieve/features"
)

// Record is a [features.Record].
type Record struct {
	Caller string `json:"caller"`
	Callee string `json:"callee"`
	// Start is in RFC 3339. Without a zone it is taken as written.
	Start    string  `json:"start"`
	Seconds  float64 `json:"seconds"`
	Answered bool    `json:"answered,omitempty"`
	Place    string  `json:"place,omitempty"`
	ID       string  `json:"id,omitempty"`
	Link     string  `json:"link,omitempty"`
	Leg      string  `json:"leg,omitempty"`
}

var legs = map[string]features.Leg{"": features.Main, "main": features.Main, "branch": features.Branch, "hangup": features.Hangup}

// Parse returns a record that has passed its Check. Its errors quote nothing of the record.
func (w *Record) Parse() (r features.Record, err error) {
	const longest = 1e9 // seconds, which Check refuses, and a Duration holds
	leg, known := legs[w.Leg]
	if !known {
		return r, errors.New(`"leg" is not main, branch or hangup`)
	}
	r = features.Record{
		Caller: w.Caller, Callee: w.Callee, Talk: time.Duration(max(-1, min(w.Seconds, longest)) * float64(time.Second)),
		Answered: w.Answered, Place: w.Place, ID: w.ID, Link: w.Link, Leg: leg,
	}
	start := w.Start
	if len(start) > len(time.DateOnly) && start[len(time.DateOnly)] == ' ' {
		start = start[:len(time.DateOnly)] + "T" + start[len(time.DateOnly)+1:]
	}
	if r.Start, err = time.Parse(time.RFC3339, start); err != nil {
		if r.Start, err = time.Parse("2006-01-02T15:04:05", start); err != nil {
			return r, errors.New(`"start" is not a time such as 2026-03-02T14:05:00Z`)
		}
		r.AsWritten = true
	}
	return r, r.Check()
}
