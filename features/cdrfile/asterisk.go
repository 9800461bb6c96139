package cdrfile

import (
	"regexp"
	"strings"

	"github.com/dialsieve/dialsieve/features"
)

func init() { Register("asterisk", asterisk) }

var (
	asteriskID = regexp.MustCompile(`^(.+-)?\d{9,}\.\d+$`)
	// A channel that ends in a counter belongs to one call. Others, such as DAHDI/1-1, carry one call after another.
	countedChannel = regexp.MustCompile(`-[0-9a-f]{8}(;\d)?$`)
)

// asterisk reads Master.csv, and FreeSWITCH's template that imitates it.
func asterisk(first *Row, _ Options) *Layout {
	const (
		src, dst, channel, start, end, duration, billsec, disposition = 1, 2, 5, 9, 11, 12, 13, 14
		fewest, most                                                  = 16, 21
	)
	// A row that ends in a sequence number never ends in an empty cell, but for a stray delimiter.
	width := func(row *Row) int {
		n := len(row.Cells())
		if n >= fewest+3 && row.Text(n-1) == "" {
			n--
		}
		return n
	}
	if n := width(first); n < fewest || n > most || !first.Holds([]int{start, end}, []int{duration, billsec}) {
		return nil
	}
	return &Layout{Parse: func(row *Row, r *features.Record) error {
		row.Call(r, src, dst, start)
		r.Talk, r.Answered = row.Duration(row.Text(billsec)), row.Text(start+1) != "" && row.Text(disposition) != "NO ANSWER"
		// The optional columns are uniqueid; userfield; and peeraccount, linkedid and sequence together.
		n := width(row)
		if n < fewest || n > most {
			row.fail("the row has %d columns, and Asterisk writes %d to %d", n, fewest, most)
		}
		if n >= fewest+3 {
			r.ID = row.Text(n - 2)
		}
		if r.ID == "" && n > fewest && (n == most || (n == fewest+2 && (row.Text(n-1) != "" || mayBeID(row.Text(fewest)))) || asteriskID.MatchString(row.Text(fewest))) {
			r.ID = row.Text(fewest)
		}
		if r.ID == "" {
			if r.ID = row.Text(channel) + " " + r.Caller; !countedChannel.MatchString(row.Text(channel)) {
				r.ID += " " + row.Text(start)
			}
		}
		return row.Err()
	}}
}

// mayBeID tells a uniqueid or UUID before an empty userfield from a userfield before a stray delimiter.
func mayBeID(text string) bool {
	return len(text) > 10 && (strings.Contains(text, ".") || strings.Count(text, "-") == 4) && hasDigit(text)
}
