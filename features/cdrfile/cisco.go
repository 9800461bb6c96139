package cdrfile

import (
	"strings"

	"github.com/dialsieve/dialsieve/features"
)

func init() { Register("cisco", cisco) }

// cisco reads Unified Communications Manager's cdr_ files. Its cmr_ files, which lie among them, have no calls.
func cisco(header *Row, _ Options) *Layout {
	kind, manager, call := header.Column("cdrRecordType"), header.Column("globalCallID_callManagerId"), header.Column("globalCallID_callId")
	caller, callee, start := header.Column("callingPartyNumber"), header.Column("originalCalledPartyNumber"), header.Column("dateTimeOrigination")
	connect, duration, cluster := header.Column("dateTimeConnect"), header.Column("duration"), header.Column("globalCallId_ClusterID")
	if min(kind, manager, call) < 0 || (caller >= 0 && min(callee, start, connect, duration) < 0) {
		return nil
	}
	return &Layout{Header: true, Parse: func(row *Row, r *features.Record) error {
		switch text := row.Text(kind); {
		case text == "0", text == "2", strings.EqualFold(text, "INTEGER"): // The second line lists the columns' types.
			return ErrSkip
		case text != "1":
			row.fail("the cdrRecordType is %.30q, not 1", text)
		}
		row.Call(r, caller, callee, start)
		if r.Answered = row.Text(connect) != "0"; r.Answered {
			r.Talk = row.Duration(row.Text(duration))
		}
		r.ID = row.Text(cluster) + " " + row.Text(manager) + " " + row.Text(call)
		return row.Err()
	}}
}
