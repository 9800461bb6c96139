package detector

import (
	"strings"
	"unicode"

	"golang.org/x/net/idna"

	"github.com/dialsieve/dialsieve/tokenize"
)

func domainName(text string) string {
	name, err := idna.Lookup.ToASCII(strings.Trim(strings.TrimSpace(text), "*."))
	if err != nil {
		return ""
	}
	return name
}

// has looks for a host, or for a domain above it that has at least so many dots.
func (l lists) has(host string, action Action, dots int) bool {
	for ; host != "" && strings.Count(host, ".") >= dots; _, host, _ = strings.Cut(host, ".") {
		if l.domains[domainName(host)] == action {
			return true
		}
	}
	return false
}

// dottedNames returns all in a normalised text that could be a host, whatever its suffix and even inside a link's path.
func dottedNames(text string) (names []tokenize.Address) {
	const longestName = 255
	isGap := func(r rune) bool {
		return r != '.' && r != '-' && !unicode.IsDigit(r) && !unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Inherited)
	}
	for name := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "%2f", "/"), isGap) {
		if name = strings.Trim(name, ".-"); strings.Contains(name, ".") {
			names = append(names, tokenize.Links("http://"+name[max(0, len(name)-longestName):])...)
		}
	}
	return names
}

// checkLinks takes the allowed links out of a text. What only looks like a blocked domain is blocked, but is never allowed.
func (l lists) checkLinks(text *string) (blocked, allowed bool) {
	if len(l.domains) == 0 {
		return false, false
	}
	normalized, kept, from := tokenize.Normalize(*text), []byte(nil), 0
	for _, name := range dottedNames(normalized) {
		if l.has(name.Host, Block, 1) || l.has(name.Plain, Block, 1) {
			return true, false
		}
	}
	for _, link := range tokenize.Links(normalized) {
		if l.has(link.Host, Block, 0) || l.has(link.Plain, Block, 0) {
			return true, false
		}
		if l.has(link.Host, Allow, 0) {
			kept, from = append(kept, normalized[from:link.Start]...), link.End
			// A link that hides in the path, as a redirect's does, is read in its place.
			_, path, _ := strings.Cut(normalized[link.Start:link.End], link.Host)
			for _, inner := range tokenize.Links(path) {
				if !l.has(inner.Host, Allow, 0) {
					kept = append(append(kept, path[inner.Start:inner.End]...), ' ')
				}
			}
		}
	}
	if from > 0 {
		*text = string(kept) + normalized[from:]
	}
	return false, from > 0
}
