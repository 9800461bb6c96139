package features

import (
	"cmp"
	"errors"
	"math"
	"strings"
	"time"
)

// Profile is what one number did in one window of time.
type Profile struct {
	Caller string `json:"caller"`
	// From is the window's start. Days is its length, or 0 for months. ActiveDays counts its days that had a call.
	From       time.Time `json:"from,omitzero"`
	Days       float64   `json:"days"`
	ActiveDays int       `json:"active_days"`

	// TwoWay means that the records show calls to the number as well as from it. Without it, every figure is of outgoing calls.
	TwoWay bool `json:"two_way"`
	// Calls, and the figures down to MedianSeconds, take in both directions. Peers are the distinct other parties.
	Calls              int     `json:"calls"`
	Peers              int     `json:"peers"`
	MedianCallsPerPeer float64 `json:"median_calls_per_peer"`
	// These leave out calls without talk.
	MeanSeconds   float64 `json:"mean_seconds"`
	MedianSeconds float64 `json:"median_seconds"`

	// The rest are of outgoing calls. Callees and Places count distinct ones.
	Outgoing int `json:"outgoing"`
	Answered int `json:"answered"`
	Callees  int `json:"callees"`
	Places   int `json:"places"`
	// Each distinct callee is compared with the next in order: the share of leading digits that they have in common.
	MaxSimilarity  float64 `json:"max_similarity"`
	MeanSimilarity float64 `json:"mean_similarity"`

	// Extra has figures of your own, for a model that was trained with them. NaN is one that is not known.
	Extra map[string]float64 `json:"extra,omitempty"`
}

// Check refuses figures that cannot be.
func (p *Profile) Check() error {
	sum := 0.0
	for _, figure := range [...]float64{p.Days, p.MedianCallsPerPeer, p.MeanSeconds, p.MedianSeconds, p.MaxSimilarity, p.MeanSimilarity} {
		sum += math.Sqrt(figure)
	}
	switch {
	case !(sum < math.Inf(1)) || min(p.ActiveDays, p.Peers, p.Outgoing, p.Answered, p.Callees, p.Places) < 0:
		return errors.New("a figure in the profile is negative or not a number")
	case max(p.Outgoing, p.Peers) > p.Calls:
		return errors.New("the profile has more outgoing calls or peers than calls")
	case p.Calls > 0 && p.Peers == 0:
		return errors.New("the profile has calls but no peers")
	}
	return nil
}

// Compare orders profiles by their windows, then by their callers.
func Compare(a, b Profile) int {
	return cmp.Or(a.From.Compare(b.From), strings.Compare(a.Caller, b.Caller))
}
