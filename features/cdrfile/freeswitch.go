package cdrfile

import (
	"strings"

	"github.com/dialsieve/dialsieve/features"
)

func init() { Register("freeswitch", freeSWITCH) }

// freeSWITCH reads the templates "example" and "default", and "asterisk" too if the format is named.
func freeSWITCH(first *Row, o Options) *Layout {
	const caller, callee, start, answer, end, duration, billsec, uuid, blegUUID = 1, 2, 4, 5, 6, 7, 8, 10, 11
	if dropName(first); !hasFreeSWITCHWidth(first) || !first.Holds([]int{start, end}, []int{duration, billsec}) {
		if first.reset(first.Line); o.Format == "" {
			return nil
		}
		return asterisk(first, o)
	}
	return &Layout{Parse: func(row *Row, r *features.Record) error {
		if dropName(row); !hasFreeSWITCHWidth(row) {
			row.fail("the row has %d columns, and FreeSWITCH writes 13 or 15", len(row.Cells()))
		}
		row.Call(r, caller, callee, start)
		if r.Answered = row.Text(answer) != ""; r.Answered {
			r.Talk = row.Duration(row.Text(billsec))
		}
		r.ID, r.Link = row.Text(uuid), row.Text(blegUUID)
		return row.Err()
	}}
}

// hasFreeSWITCHWidth allows a stray delimiter at the end.
func hasFreeSWITCHWidth(row *Row) bool {
	n := len(row.Cells())
	return n == 13 || n == 15 || ((n == 14 || n == 16) && row.Text(n-1) == "")
}

// dropName splits a row again without its caller's name, whose quotes FreeSWITCH does not escape.
func dropName(row *Row) {
	if n := len(row.Cells()); (n == 13 || n == 15) && !strings.Contains(row.cells[0], `","`) {
		return
	}
	if _, rest, ok := strings.Cut(row.Line, `","`); ok {
		row.cells = append(append(row.cells[:0], ""), row.splitQuoted(`"`+rest)...)
	}
}
