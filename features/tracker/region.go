package tracker

import (
	"cmp"
	"maps"
	"slices"

	"github.com/nyaruka/phonenumbers"
)

// InferRegion looks for numbers that are spelt both with and without a country code. If the tracker has no
// region, it takes the one that explains most of them, and respells all that it holds. It returns the region, if any.
func (t *Tracker) InferRegion() string {
	t.whole.Lock()
	defer t.whole.Unlock()
	if t.plan != nil {
		return t.plan.region
	}
	votes := t.regionVotes()
	if len(votes) == 0 {
		return ""
	}
	t.plan = &plan{region: slices.MinFunc(slices.Collect(maps.Keys(votes)), func(a, b string) int { return cmp.Or(votes[b]-votes[a], cmp.Compare(a, b)) })}
	t.rewrite(func(e entry) (entry, bool) {
		e.owner, e.peer = t.plan.respell(e.owner), t.plan.respell(e.peer)
		return e, true
	})
	for _, c := range t.legs.byKey {
		c.Caller, c.Callee = t.plan.respell(c.Caller), t.plan.respell(c.Callee)
	}
	return t.plan.region
}

// regionVotes needs only a sample of the shards, because all spellings of a number share one.
func (t *Tracker) regionVotes() map[string]int {
	const mostTried = 200
	votes, tried := map[string]int{}, 0
	for _, s := range t.sample() {
		var owners []number
		for e := range s.all() {
			if e.owner.length() >= fewestPublicDigits {
				owners = append(owners, e.owner)
			}
		}
		slices.SortFunc(owners, func(a, b number) int {
			return cmp.Or(cmp.Compare(a.ending(), b.ending()), cmp.Compare(a.value()%1e9, b.value()%1e9), cmp.Compare(a.identity(), b.identity()), cmp.Compare(a, b))
		})
		for i := 1; i < len(owners) && tried < mostTried; i++ {
			if a, b := owners[i-1], owners[i]; a.ending() == b.ending() && a.length() != b.length() {
				tried++
				if region := cmp.Or(regionOfTwins(a, b), regionOfTwins(b, a)); region != "" {
					votes[region]++
				}
			}
		}
	}
	return votes
}

// regionOfTwins returns where national is dialled to reach full, or "" if nowhere.
func regionOfTwins(full, national number) string {
	parsed, err := phonenumbers.Parse((plus | full).String(), "")
	if err != nil || national&plus != 0 || phonenumbers.IsPossibleNumberWithReason(parsed) != phonenumbers.IS_POSSIBLE {
		return ""
	}
	region := phonenumbers.GetRegionCodeForCountryCode(int(parsed.GetCountryCode()))
	dialled, err := phonenumbers.Parse(national.String(), region)
	if err != nil || phonenumbers.Format(dialled, phonenumbers.E164) != (plus|full).String() {
		return ""
	}
	return region
}
