package train

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"unicode"
)

// annotation matches what transcribers add and recognisers do not: marks for noises ("b/"), second
// spellings ("(2)/(two)"), and masks for names ("OOO", "XX", "某某").
var annotation = regexp.MustCompile(`\b[a-z]/|/\([^()]{1,40}\)|\b[OoXx0]*[OX][OoXx0]+\b|[○某]+`)

func withoutAnnotation(transcript string) string { return annotation.ReplaceAllString(transcript, " ") }

// respeak writes a transcript as another recogniser might: without punctuation or figures and,
// where spaces are a matter of taste, with others.
func respeak(transcript string, rng *rand.Rand) string {
	loose := func(r rune) bool { return unicode.In(r, unicode.Hangul, unicode.Han) }
	lost, added := 0.5*rng.Float64(), 0.08*rng.Float64()
	var out strings.Builder
	var last rune
	gap := false
	for _, r := range transcript {
		if !unicode.In(r, unicode.Letter, unicode.Mark) && r != '\'' {
			gap = true
			continue
		}
		if loose(last) && loose(r) {
			gap = (gap && unicode.Is(unicode.Hangul, r) && rng.Float64() >= lost) || rng.Float64() < added
		}
		if gap {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		last, gap = r, false
	}
	return out.String()
}
