package tracker

import (
	"fmt"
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
