package detector

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/idna"

	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// Lists decide before any model does. A block list beats an allow list.
type Lists struct {
	// Names match in any letter case, and numbers whatever their punctuation, + or 00. Since both
	// are easily forged, an allowed one skips the model only where the input marks it verified.
	AllowSenders, BlockSenders, AllowCallers, BlockCallers []string
	// A domain takes in those below it, and applies to the links in messages. A scam can quote a genuine
	// link, so an allowed one is only left out of what the model reads.
	AllowDomains, BlockDomains []string
}

type lists struct {
	senders, callers parties
	// domains maps each to Allow or Block.
	domains map[string]Action
}

type parties struct {
	actions          map[string]Action
	allowed, blocked Reason
}

// WithLists sets the Detector's.
func WithLists(l Lists) Option {
	return func(d *Detector) error {
		senders, badSender := listOf(l.AllowSenders, l.BlockSenders, partyName)
		callers, badCaller := listOf(l.AllowCallers, l.BlockCallers, partyName)
		domains, badDomain := listOf(l.AllowDomains, l.BlockDomains, domainName)
		d.lists = lists{parties{senders, ReasonAllowedSender, ReasonBlockedSender}, parties{callers, ReasonAllowedCaller, ReasonBlockedCaller}, domains}
		return errors.Join(badSender, badCaller, badDomain)
	}
}

func listOf(allow, block []string, nameOf func(string) string) (map[string]Action, error) {
	actions := map[string]Action{}
	for i, entries := range [][]string{allow, block} {
		for _, entry := range entries {
			name := nameOf(entry)
			if name == "" {
				return nil, fmt.Errorf("WithLists: %.80q is no sender, caller or bare domain such as example.com", entry)
			}
			actions[name] = [...]Action{Allow, Block}[i]
		}
	}
	return actions, nil
}

func partyName(text string) string {
	text = strings.ToLower(strings.TrimSpace(text))
	if strings.Trim(text, "0123456789+-.() ") != "" {
		return text
	}
	return strings.TrimPrefix(strings.Map(func(r rune) rune {
		if r < '0' {
			return -1
		}
		return r
	}, text), "00")
}

func domainName(text string) string {
	name, err := idna.Lookup.ToASCII(strings.Trim(strings.TrimSpace(text), "*."))
	if err != nil {
		return ""
	}
	return name
}

func blockedBy(why Reason) Result {
	return Result{Label: Fraud, Action: Block, Score: 1, Probabilities: registry.Probabilities{Fraud: 1}, Reasons: []Reason{why}}
}

func (p parties) verdict(name string, verified bool) (r Result, listed bool) {
	if len(p.actions) == 0 {
		return r, false
	}
	switch action := p.actions[partyName(name)]; {
	case action == Block:
		return blockedBy(p.blocked), true
	case action == Allow && verified:
		return Result{Label: Normal, Action: Allow, Probabilities: registry.Probabilities{Normal: 1}, Reasons: []Reason{p.allowed}}, true
	}
	return r, false
}

func (d *Detector) listedCaller(c Call) (Result, bool) {
	r, listed := d.lists.callers.verdict(c.Caller, c.CallerVerified)
	if !listed || d.invalid != nil {
		return Result{}, false
	}
	return d.capped(r), true
}

func (l lists) has(host string, action Action) bool {
	for ; host != ""; _, host, _ = strings.Cut(host, ".") {
		if l.domains[domainName(host)] == action {
			return true
		}
	}
	return false
}

// checkLinks takes the allowed links out of a text. What only looks like a blocked domain is blocked, but is never allowed.
func (l lists) checkLinks(text *string) (blocked, allowed bool) {
	if len(l.domains) == 0 {
		return false, false
	}
	normalized, kept, from := tokenize.Normalize(*text), []byte(nil), 0
	for _, link := range tokenize.Links(normalized) {
		if l.has(link.Host, Block) || l.has(link.Plain, Block) {
			return true, false
		}
		if l.has(link.Host, Allow) {
			kept, from = append(kept, normalized[from:link.Start]...), link.End
		}
	}
	if from > 0 {
		*text = string(kept) + normalized[from:]
	}
	return false, from > 0
}
