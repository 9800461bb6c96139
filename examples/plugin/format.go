package acme

import (
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/features/cdrfile"
)

func init() {
	cdrfile.Register("acme", func(header *cdrfile.Row, _ cdrfile.Options) *cdrfile.Layout {
		caller, callee, start, talk := header.Column("a_party"), header.Column("b_party"), header.Column("seized"), header.Column("held")
		if min(caller, callee, start, talk) < 0 {
			return nil
		}
		return &cdrfile.Layout{Header: true, Parse: func(row *cdrfile.Row, r *features.Record) error {
			row.Call(r, caller, callee, start)
			r.Talk = row.Duration(row.Text(talk))
			return row.Err()
		}}
	})
}
