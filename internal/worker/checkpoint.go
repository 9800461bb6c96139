package worker

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/dialsieve/dialsieve/features/tracker"
)

// checkpointFormat is the version that is written, and the newest that is read.
const checkpointFormat = 1

// checkpoint is the metadata of a partition's committed offset. With the records before that offset, it gives all of the partition's state.
type checkpoint struct {
	Format int    `json:"dialsieve"`
	Zone   string `json:"zone"`
	Region string `json:"region,omitempty"`
	// Model has given the alerts since the offset ModelSince.
	Model      string `json:"model"`
	ModelSince int64  `json:"model_since"`
	// FirstOpen is the earliest day that takes records. Days count from 1970 on the local clock.
	FirstOpen int64 `json:"first_open"`
	// Days are those that have verdicts to come, in order.
	Days []dayMark `json:"days"`
	// Refused are the stretches of offsets, from and until, that found the memory full. The last may have no end yet, which is 0.
	Refused [][2]int64 `json:"refused,omitempty"`
}

func (c *checkpoint) isFull() bool { return len(c.Refused) > 0 && c.Refused[len(c.Refused)-1][1] == 0 }

// retryFrom ends the stretch of refusals, unless there are so many that the checkpoint might not fit.
func (c *checkpoint) retryFrom(offset int64) {
	const most = 16
	if c.Refused = slices.Clone(c.Refused); c.isFull() && len(c.Refused) < most {
		c.Refused[len(c.Refused)-1][1] = offset
	}
}

// refuses reports whether the record at an offset found the memory full.
func (c *checkpoint) refuses(offset int64) bool {
	return slices.ContainsFunc(c.Refused, func(stretch [2]int64) bool { return stretch[0] <= offset && (stretch[1] == 0 || offset < stretch[1]) })
}

type dayMark struct {
	Day int64 `json:"day"`
	// From is the offset of the first record that bears on it. Until is the offset at which it closed, or 0.
	From  int64 `json:"from"`
	Until int64 `json:"until,omitempty"`
	// EarlierUntil is the offset from which legs of the day before were late, or 0.
	EarlierUntil int64 `json:"earlier,omitempty"`
	// Done counts its callers, in order, whose verdicts have been committed.
	Done int `json:"done,omitempty"`
}

func (c checkpoint) String() string {
	text, _ := json.Marshal(c) // Nothing in it can fail.
	return string(text)
}

// parseCheckpoint starts afresh without one, as after an operator has reset the offsets.
func parseCheckpoint(stored string, o tracker.Options) (c checkpoint, _ error) {
	zone, region := o.Zone.String(), strings.ToUpper(o.Region)
	if !isCheckpoint(stored) {
		return checkpoint{Format: checkpointFormat, Zone: zone, Region: region}, nil
	}
	switch err := json.Unmarshal([]byte(stored), &c); {
	case c.Format > checkpointFormat:
		return c, fatalf("the group's checkpoint has format %d, and this dialsieve reads up to %d", c.Format, checkpointFormat)
	case err != nil:
		return c, fatalf("the group's checkpoint is damaged: %w", err)
	case c.Zone != zone || c.Region != region:
		return c, fatalf("the group was started with the zone %.60q and the region %.20q: give those as --tz and --region, or start another group", c.Zone, c.Region)
	}
	return c, nil
}

func isCheckpoint(stored string) bool { return strings.HasPrefix(stored, `{"dialsieve":`) }
