// Package features describes call records, the profiles of callers that they add up to, and the inputs that models read from those.
//
// Below it, cdrfile reads records from files, tracker makes profiles of them, and simulate makes them up.
package features

import (
	"fmt"
	"time"
)

// Record is one row of a switch's log: a call, or one leg of it.
type Record struct {
	// Caller and Callee may be spelt in any way, or be SIP addresses. An empty one, or one such as "anonymous", is withheld.
	Caller, Callee string
	Start          time.Time
	// AsWritten means that Start had no zone, so its clock reading is taken as it is.
	AsWritten bool
	// Talk is the time from answer to end. Answered need only be set where that rounds to 0.
	Talk     time.Duration
	Answered bool
	// Place is where the callee is. Without one, the callee's leading digits stand for it.
	Place string
	// Records that share an ID or a Link, in either field, are legs of one call.
	ID, Link string
	Leg      Leg
}

// Leg is a record's part in its call. The earliest of the first kind that a call has says who called whom.
type Leg uint8

// The kinds of leg.
const (
	Main Leg = iota
	// Branch is known to have been made for another leg.
	Branch
	// Hangup only tells, by its Start, when the call ended.
	Hangup
)

// Check refuses what no switch would write.
func (r *Record) Check() error {
	const yearOf2100, longestName = 4102444800, 256
	switch at := r.Start.Unix(); {
	case at < 0 || at >= yearOf2100:
		return fmt.Errorf("the call starts in the year %d: it must be from 1970 to 2099", r.Start.Year())
	case r.Talk < 0 || r.Talk > 1000*time.Hour:
		return fmt.Errorf("the call lasts %v: it must be from 0 to 1000 hours", r.Talk)
	case max(len(r.Caller), len(r.Callee)) > longestName:
		return fmt.Errorf("a number has more than %d bytes", longestName)
	}
	return nil
}
