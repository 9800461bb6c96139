package detector

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dialsieve/dialsieve/internal/party"
	"github.com/dialsieve/dialsieve/registry"
)

// Lists decide before any model does. A block list beats an allow list.
type Lists struct {
	// Names match in any letter case, and numbers whatever their punctuation, +, 00 or SIP wrapping. Since both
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

// WithLists adds to the Detector's lists. It may be repeated.
func WithLists(l Lists) Option {
	return func(d *Detector) error {
		own := &d.lists
		own.senders.allowed, own.senders.blocked = ReasonAllowedSender, ReasonBlockedSender
		own.callers.allowed, own.callers.blocked = ReasonAllowedCaller, ReasonBlockedCaller
		return errors.Join(
			extend(&own.senders.actions, l.AllowSenders, l.BlockSenders, partyName),
			extend(&own.callers.actions, l.AllowCallers, l.BlockCallers, partyName),
			extend(&own.domains, l.AllowDomains, l.BlockDomains, domainName))
	}
}

func extend(actions *map[string]Action, allow, block []string, nameOf func(string) string) error {
	if *actions == nil {
		*actions = map[string]Action{}
	}
	for i, entries := range [][]string{allow, block} {
		for _, entry := range entries {
			name := nameOf(entry)
			if name == "" {
				return fmt.Errorf("WithLists: %.80q is no sender, caller or bare domain such as example.com", entry)
			}
			if (*actions)[name] != Block {
				(*actions)[name] = [...]Action{Allow, Block}[i]
			}
		}
	}
	return nil
}

// partyName folds no look-alikes, since those must never pass for an allowed name.
func partyName(text string) string {
	const signs, shortestPublic = "0123456789+-.() ", 8
	text = strings.ToLower(strings.TrimSpace(text))
	if strings.Contains(text, "sip:") || strings.Contains(text, "sips:") || strings.Contains(text, "tel:") {
		text = party.Unwrap(text)
	}
	// An extension is someone only at its own host.
	user, host, _ := strings.Cut(text, "@")
	if strings.Trim(user, signs) != "" || (host != "" && len(user) < shortestPublic) {
		return text
	}
	return strings.TrimPrefix(strings.Map(func(r rune) rune {
		if r < '0' {
			return -1
		}
		return r
	}, user), "00")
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
	if c.Profile != nil {
		if byProfile, blocked := d.lists.callers.verdict(c.Profile.Caller, false); blocked {
			r, listed = byProfile, true
		}
	}
	if !listed || d.invalid != nil {
		return Result{}, false
	}
	return d.capped(r), true
}
