package tokenize

import (
	"net/netip"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Link is the marker that every link's tokens start with.
const Link = "<link>"

// link is a link as it stands in normalised text.
type link struct {
	start, end         int
	scheme, host, path string
	hasUser            bool
}

func isScheme(word string) bool { return word == "http" || word == "https" }

// address reads a link or mail address whose first word ends at wordEnd. It returns at if there is none.
func (s *scanner) address(at, wordEnd int) int {
	if word := s.text[at:wordEnd]; isScheme(word) {
		// Screenshots and filter dodgers put spaces around the slashes.
		start := s.skip(wordEnd, ": /")
		if strings.Contains(s.text[wordEnd:start], "/") {
			return s.linkAfterScheme(link{start: at, scheme: word}, start)
		}
	}
	if at < s.noLinkUntil || strings.IndexByte(".-_+@", s.byteAt(wordEnd)) < 0 {
		return at
	}
	if at >= s.noMailUntil {
		s.noMailUntil = s.nameEnd(at, ".-_+")
		if end := s.mailEnd(s.noMailUntil); end > s.noMailUntil {
			s.out.Append("<email>")
			return end
		}
	}
	s.noLinkUntil = s.nameEnd(at, ".-")
	return s.bareLink(at, s.noLinkUntil)
}

// mailEnd returns the end of an @ and a domain, or at if they are not there.
func (s *scanner) mailEnd(at int) int {
	if s.byteAt(at) == '@' {
		if end := s.nameEnd(at+1, ".-"); strings.Contains(s.text[at:end], ".") {
			return end
		}
	}
	return at
}

func (s *scanner) skip(at int, chars string) int {
	return len(s.text) - len(strings.TrimLeft(s.text[at:], chars))
}

// nameEnd returns the end of letters and digits joined by the given characters.
func (s *scanner) nameEnd(at int, joiners string) int {
	const longestName = 255
	end, _ := s.alphanumericEnd(at)
	for end-at < longestName && !strings.HasPrefix(s.text[end:], "..") {
		part := s.skip(end, joiners)
		next, runs := s.alphanumericEnd(part)
		if part == end || runs == 0 {
			break
		}
		end = next
	}
	return end
}

func (s *scanner) linkAfterScheme(l link, at int) int {
	if user := s.nameEnd(at, ".-_:"); s.byteAt(user) == '@' {
		l.hasUser, at = true, user+1 // A browser goes to the host after the @.
	}
	return s.finishLink(l, at, s.nameEnd(at, ".-_"))
}

// bareLink tells "shop.com" from "done.Call", where only a space is missing.
func (s *scanner) bareLink(at, end int) int {
	// The second round is for a link that runs into the next sentence.
	for range 2 {
		host := s.text[at:end]
		dot := strings.LastIndexByte(host, '.')
		if dot < 0 {
			break
		}
		top, hasPath := host[dot+1:], s.byteAt(end) == '/'
		looksMeant := hasPath || strings.HasPrefix(host, "www.") || strings.Contains(host[:dot], "-")
		if (unmistakableTops[top] && dot > 1) || (looksMeant && isTopLevelDomain(top)) || (hasPath && isIP(host)) {
			return s.finishLink(link{start: at}, at, end)
		}
		end = at + dot
	}
	return at
}

func isTopLevelDomain(label string) bool {
	_, listed := publicsuffix.PublicSuffix("name." + label)
	return listed
}

func isIP(host string) bool {
	if strings.Count(host, ".") != 3 || !isDigit(host[len(host)-1]) {
		return false
	}
	_, err := netip.ParseAddr(host)
	return err == nil
}

func (s *scanner) finishLink(l link, hostStart, hostEnd int) int {
	l.host, l.end = s.text[hostStart:hostEnd], hostEnd
	if next := s.byteAt(hostEnd); next == '/' || next == '?' || (next == ':' && isDigit(s.byteAt(hostEnd+1))) {
		for b := next; b > ' ' && b < 0x7f && strings.IndexByte(`"<>()[]`, b) < 0; b = s.byteAt(l.end) {
			l.end++
		}
		l.path = strings.Trim(s.text[hostEnd:l.end], "/.,;:!?'")
	}
	if s.describe(l); s.onLink != nil {
		s.onLink(l)
	}
	return l.end
}

// Address is a link in normalised text.
type Address struct {
	Start, End int
	// Host is as it is written. Plain is what that looks like, without any accents, look-alikes or punycode.
	Host, Plain string
}

// Links returns those in a text that [Normalize] gave.
func Links(normalized string) (links []Address) {
	s := scanner{text: normalized, out: new(Tokens), onLink: func(l link) {
		plain, _ := plainHost(l.host)
		links = append(links, Address{l.start, l.end, l.host, plain})
	}}
	defer s.out.Reset()
	for at := 0; at < len(s.text); {
		at = s.next(at)
	}
	return links
}
