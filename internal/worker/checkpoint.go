package worker

import (
	"encoding/json"
	"strings"
)

// checkpointFormat is the version that is written, and the newest that is read.
const checkpointFormat = 1

// checkpoint is the metadata of a partition's committed offset. With the records before that offset, it gives all of the partition's state.
type checkpoint struct {
	Format int    `json:"dialsieve"`
	Zone   string `json:"zone"`
	// Model has given the alerts since the offset ModelSince.
	Model      string `json:"model"`
	ModelSince int64  `json:"model_since"`
	// FirstOpen is the earliest day that takes records. Days count from 1970 on the local clock.
	FirstOpen int64 `json:"first_open"`
	// Days are those that have verdicts to come, in order.
	Days []dayMark `json:"days"`
}

type dayMark struct {
	Day int64 `json:"day"`
	// From is the offset of the first record that bears on it. Until is the offset at which it closed, or 0.
	From  int64 `json:"from"`
	Until int64 `json:"until,omitempty"`
	// Done counts its callers, in order, whose verdicts have been committed.
	Done int `json:"done,omitempty"`
}

func (c checkpoint) String() string {
	text, _ := json.Marshal(c) // Nothing in it can fail.
	return string(text)
}

// parseCheckpoint starts afresh without one, as after an operator has reset the offsets.
func parseCheckpoint(stored, zone string) (checkpoint, error) {
	c := checkpoint{Format: checkpointFormat, Zone: zone}
	if !strings.HasPrefix(stored, `{"dialsieve":`) {
		return c, nil
	}
	switch err := json.Unmarshal([]byte(stored), &c); {
	case c.Format > checkpointFormat:
		return c, fatalf("the group's checkpoint has format %d, and this dialsieve reads up to %d", c.Format, checkpointFormat)
	case err != nil:
		return c, fatalf("the group's checkpoint is damaged: %w", err)
	case c.Zone != zone:
		return c, fatalf("the group's days end in the zone %.60q: give that as --tz, or start another group", c.Zone)
	}
	return c, nil
}
