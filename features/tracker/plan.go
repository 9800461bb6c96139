package tracker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/nyaruka/phonenumbers"
)

// plan spells a region's numbers with their country code. The library takes 13 µs for
// a number, so it is asked once for each length and first four digits.
type plan struct {
	region string
	rules  [mostDigits + 1 - fewestPublicDigits][10000]atomic.Pointer[rule]
}

// rule keeps a number's last digits, and puts others before them.
type rule struct {
	kept   int
	prefix number
}

func newPlan(region string) (*plan, error) {
	if region == "" {
		return nil, nil
	}
	if phonenumbers.GetCountryCodeForRegion(strings.ToUpper(region)) == 0 {
		return nil, fmt.Errorf("unknown region %.20q: use a two-letter code such as US or GB", region)
	}
	return &plan{region: strings.ToUpper(region)}, nil
}

func (p *plan) name() string {
	if p == nil {
		return ""
	}
	return p.region
}

// respell leaves a number as it is without a plan, and where the plan has no place for it.
func (p *plan) respell(n number) number {
	length := n.length()
	if p == nil || n&plus != 0 || length < fewestPublicDigits {
		return n
	}
	rest := powersOfTen[length-4]
	slot := &p.rules[length-fewestPublicDigits][n.value()/rest]
	r := slot.Load()
	if r == nil {
		r = p.ruleFor(digits(n.value()/rest*rest+2345678923456%rest, length))
		slot.Store(r)
	}
	if r.kept == 0 {
		return n
	}
	return plus | digits(r.prefix.value()*powersOfTen[r.kept]+n.value()%powersOfTen[r.kept], r.prefix.length()+r.kept)
}

func (p *plan) ruleFor(example number) *rule {
	written := example.String()
	parsed, err := phonenumbers.Parse(written, p.region)
	if err != nil {
		return &rule{}
	}
	full := phonenumbers.Format(parsed, phonenumbers.E164)[1:]
	dialledAbroad := int(parsed.GetCountryCode()) != phonenumbers.GetCountryCodeForRegion(p.region)
	kept := 0
	for kept < min(len(full), len(written)) && full[len(full)-1-kept] == written[len(written)-1-kept] {
		kept++
	}
	if kept < max(7, len(written)-4) || len(full) > mostDigits || (!dialledAbroad && phonenumbers.IsPossibleNumberWithReason(parsed) != phonenumbers.IS_POSSIBLE) {
		return &rule{}
	}
	prefix, _ := parseDigits(full[:len(full)-kept])
	return &rule{kept, prefix}
}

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
