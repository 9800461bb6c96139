package cdrfile_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/features/cdrfile"
	"github.com/dialsieve/dialsieve/features/tracker"
)

const day = `caller,callee,timestamp,duration
2025550100,2025550111,2026-03-02 09:00:00,30
2025550100,2025550112,soon,5
2025550100,2025550113,2026-03-02 09:05:00,1:30
`

func ExampleRead() {
	for record, err := range cdrfile.Read(strings.NewReader(day), cdrfile.Options{}) {
		if inRow, ok := errors.AsType[*cdrfile.RowError](err); ok {
			fmt.Println("skipped line", inRow.Line)
			continue
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println(record.Callee, record.Talk)
	}
	// Output:
	// 2025550111 30s
	// skipped line 3
	// 2025550113 1m30s
}

func ExampleRead_columns() {
	file := strings.NewReader("When;A party;B party;Seconds\n01/02/2026 09:00;2025550100;600;30\n")
	o := cdrfile.Options{Dates: "dmy", Columns: map[string]string{"caller": "A party", "callee": "B party", "start": "When", "duration": "Seconds"}}
	for record, err := range cdrfile.Read(file, o) {
		fmt.Println(record.Caller, record.Start.Month(), err)
	}
	// Output: 2025550100 February <nil>
}

func ExampleLoad() {
	ctx := context.Background()
	calls, err := tracker.New(tracker.Options{Region: "US"})
	if err != nil {
		log.Fatal(err)
	}
	if err := cdrfile.Load(ctx, strings.NewReader(day), cdrfile.Options{}, calls.Add, func(err *cdrfile.RowError) { fmt.Println(err) }); err != nil {
		log.Fatal(err)
	}
	profiles, err := calls.Profiles(ctx)
	fmt.Println(profiles[0].Caller, profiles[0].Calls, profiles[0].MeanSeconds, err)
	// Output:
	// line 3: "soon" is not a time such as 2026-03-02 14:05:00
	// +12025550100 2 60 <nil>
}

func ExampleRegister() {
	// This switch writes no header, and logs texts among its calls.
	const kind, start, caller, callee, seconds = 0, 1, 2, 3, 4
	cdrfile.Register("Switchco", func(first *cdrfile.Row, _ cdrfile.Options) *cdrfile.Layout {
		if !strings.HasPrefix(first.Text(kind), "SWC-") || !first.Holds([]int{start}, []int{seconds}) {
			return nil
		}
		return &cdrfile.Layout{Parse: func(row *cdrfile.Row, r *features.Record) error {
			if row.Text(kind) == "SWC-TEXT" {
				return cdrfile.ErrSkip
			}
			row.Call(r, caller, callee, start)
			r.Talk = row.Duration(row.Text(seconds))
			return row.Err()
		}}
	})
	file := strings.NewReader("SWC-TEXT|2026-03-02 08:00:00|100|200|\nSWC-CALL|2026-03-02 09:00:00|100|300|45\n")
	for record, err := range cdrfile.Read(file, cdrfile.Options{}) {
		fmt.Println(record.Caller, record.Callee, record.Talk, err)
	}
	// Output: 100 300 45s <nil>
}
