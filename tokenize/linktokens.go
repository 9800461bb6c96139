package tokenize

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// describe appends markers for a link's structure, which carry over to links never seen.
func (s *scanner) describe(l link) {
	s.out.Append(Link)
	s.markIf(l.scheme == "http", "<link:http>")
	s.markIf(l.hasUser, "<link:user>")
	host, international := plainHost(l.host)
	host = strings.TrimPrefix(host, "www.")
	if isIP(host) {
		s.out.Append("<link:ip>")
		return
	}

	suffix, icann := publicsuffix.PublicSuffix(host)
	owned := strings.TrimSuffix(host[:len(host)-len(suffix)], ".")
	label := owned[strings.LastIndexByte(owned, '.')+1:]
	registered := host[len(owned)-len(label):]
	kind := domainKinds[host]
	if kind == "" {
		kind = domainKinds[registered]
	}
	if kind == "" && icann && isRestricted(suffix) {
		kind = knownLink
	}

	if international && kind == knownLink {
		kind = ""
	}
	if kind != "" {
		s.out.Append(kind)
		owned = "" // A listed host has a right to its name.
	} else {
		s.describeStranger(l, host, suffix, label, icann)
		s.markIf(international, "<link:international>")
	}
	if kind != knownLink {
		s.markIf(holdsKnownName(owned) || holdsKnownName(l.path), "<link:borrowed-name>")
		s.markIf(holdsLure(owned) || holdsLure(l.path), "<link:lure>")
	}
	s.markIf(l.path != "", "<link:path>")
}

func (s *scanner) describeStranger(l link, host, suffix, label string, icann bool) {
	switch {
	case icann:
		s.out.Append("<suffix:", suffix, ">")
		s.markIf(!isEstablished(suffix), "<link:new-suffix>")
	case strings.Contains(suffix, "."):
		s.out.Append(hostedLink) // The list's private section: anyone can have a name under it.
	default:
		s.out.Append("<link:no-suffix>")
	}
	s.markIf(len(label) >= 4 && s.isNamedNear(l, label), "<link:named>")
	s.markIf(strings.Count(host, ".") > strings.Count(suffix, ".")+1, "<link:subdomain>")
	s.markIf(strings.Contains(host, "-"), "<link:hyphen>")
	s.markIf(strings.ContainsAny(host, "0123456789"), "<link:digits>")
}

// plainHost returns the letters that a host shows in a browser, without accents or disguise, and whether they differ from its own.
func plainHost(host string) (plain string, international bool) {
	plain = host
	if strings.Contains(host, "xn--") {
		shown, _ := idna.Punycode.ToUnicode(host) // A label that does not decode is left as it is.
		plain = Normalize(shown)
	}
	plain = strings.Map(bases.At, plain)
	return plain, plain != host || utf8.RuneCountInString(host) < len(host)
}

func (s *scanner) markIf(applies bool, marker string) {
	if applies {
		s.out.Append(marker)
	}
}

// isNamedNear reports whether the text around a link has its domain's name, as a firm's own message does.
func (s *scanner) isNamedNear(l link, name string) bool {
	const reach = 300
	return strings.Contains(s.text[max(0, l.start-reach):l.start], name) ||
		strings.Contains(s.text[l.end:min(len(s.text), l.end+reach)], name)
}

// isRestricted reports whether only public bodies, schools or banks can register under a suffix.
func isRestricted(suffix string) bool {
	switch first, country, _ := strings.Cut(suffix, "."); first {
	case "gov", "mil", "edu", "bank":
		return true
	case "go", "gouv", "govt", "gc", "nhs", "nic", "police":
		return country != ""
	}
	return false
}

func isEstablished(suffix string) bool {
	top := suffix[strings.LastIndexByte(suffix, '.')+1:]
	return top == "com" || top == "org" || top == "net" || (len(top) == 2 && !cheapCountryTops[top])
}

// holdsKnownName looks for long names anywhere, and for short ones as whole words.
func holdsKnownName(text string) bool {
	isLetter := func(at int) bool { return at >= 0 && at < len(text) && text[at]-'a' < 26 }
	for at := 0; at+namePrefix <= len(text); at++ {
		for _, name := range knownNames[text[at:at+namePrefix]] {
			if strings.HasPrefix(text[at:], name) && (len(name) > 5 || (!isLetter(at-1) && !isLetter(at+len(name)))) {
				return true
			}
		}
	}
	return false
}

func holdsLure(text string) bool {
	for _, lure := range lures {
		if len(text) >= len(lure) && strings.Contains(text, lure) {
			return true
		}
	}
	return false
}
