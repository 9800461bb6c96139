package tracker

import (
	"encoding/binary"
	"hash/fnv"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/dialsieve/dialsieve/internal/party"
	"github.com/dialsieve/dialsieve/tokenize"
)

// number is a party to a call: up to 17 digits and their count, or else the hash of a name.
// Numbers of one length sort as their digits do.
type number uint64

const (
	withheld number = 0
	// plus marks digits that are known to start with a country code. It is no part of their identity.
	plus  number = 1 << 63
	named number = 1 << 62

	lengthShift, mostDigits = 57, 17
	// fewestPublicDigits tells a public number from an extension or a short code.
	fewestPublicDigits = 8
)

var powersOfTen = func() (p [mostDigits + 2]uint64) {
	p[0] = 1
	for i := range p[1:] {
		p[i+1] = 10 * p[i]
	}
	return p
}()

func digits(value uint64, length int) number { return number(length)<<lengthShift | number(value) }

func (n number) identity() number { return n &^ plus }

func (n number) value() uint64 { return uint64(n) & (1<<lengthShift - 1) }

// length is 0 for a name.
func (n number) length() int {
	if n&named != 0 {
		return 0
	}
	return int(n.identity() >> lengthShift)
}

// valid is false only of damaged state.
func (n number) valid() bool {
	return n&named != 0 || (n.length() <= mostDigits && n.value() < powersOfTen[n.length()])
}

// ending is what every spelling of a public number has in common.
func (n number) ending() uint64 { return n.value() % 1e7 }

// String returns the digits.
func (n number) String() string {
	text := strconv.AppendUint(make([]byte, 0, mostDigits+1), powersOfTen[n.length()]+n.value(), 10)
	if text[0] = '+'; n&plus == 0 {
		text = text[1:]
	}
	return string(text)
}

func hash(text string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text)) // A hash never fails.
	return h.Sum64()
}

// hashPlace is FNV-1a, with no regard to the case of ASCII letters.
func hashPlace(place string) uint32 {
	h := uint32(2166136261)
	for i := range len(place) {
		c := place[i]
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		h = (h ^ uint32(c)) * 16777619
	}
	return h
}

// parseNumber also returns the name of a party that has no number.
func parseNumber(text string) (n number, name string) {
	if n, ok := parseDigits(text); ok {
		return n, ""
	}
	name = party.Unwrap(tokenize.Normalize(text))
	user, host, _ := strings.Cut(name, "@")
	// ".0" comes from a column of floats.
	user = plainSigns.Replace(strings.TrimSuffix(user, ".0"))
	if strings.Contains(user, ",") && thousands.MatchString(user) {
		user = strings.ReplaceAll(user, ",", "")
	}
	if n, ok := parseDigits(user); ok && (host == "" || n == withheld || n.length() >= fewestPublicDigits) {
		return n, ""
	}
	switch strings.Trim(user, `" `) {
	case "anonymous", "blocked", "hidden", "n/a", "nan", "no caller id", "none", "null", `\n`, "private", "private number", "restricted", "unavailable", "unknown", "withheld":
		return withheld, ""
	}
	return nameNumber(name), name
}

func nameNumber(name string) number { return named | number(hash(name)>>2) }

// parseDigits takes digits, with any punctuation that people put among them.
func parseDigits(text string) (n number, ok bool) {
	var value uint64
	length := 0
	if eight, ok := eightDigits(text); ok {
		value, length = eight, 8
	}
	for i := length; i < len(text); i++ {
		switch c := text[i]; {
		case c-'0' <= 9:
			value, length = 10*value+uint64(c-'0'), length+1
		case c == '+' && length == 0:
			n = plus
		case c == '(' && strings.HasPrefix(text[i:], "(0)"), c == '.' && text[i:] == ".0", strings.IndexByte(" -.()/", c) < 0:
			return 0, false
		}
	}
	switch {
	case length > mostDigits:
		return 0, false
	case value == 0 && (length == 0 || length > 3), isKeypadSpelling(value):
		return withheld, true
	case length >= 2+fewestPublicDigits && value < powersOfTen[length-2] && value >= powersOfTen[length-3]:
		n, length = plus, length-2 // 00 is the usual way to dial abroad.
	}
	return n | digits(value, length), true
}

// eightDigits reads a text's first eight bytes as one word, if they are all digits.
func eightDigits(text string) (uint64, bool) {
	if len(text) < 8 {
		return 0, false
	}
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64([]byte(text[:8])) - '0'*ones
	pairs := (word*10 + word>>8) & 0x00ff00ff00ff00ff
	fours := (pairs*100 + pairs>>16) & 0x0000ffff0000ffff
	return (fours*10000 + fours>>32) & 0xffffffff, (word|(word+0x76*ones))&(0x80*ones) == 0
}

// isKeypadSpelling knows what Twilio writes for ANONYMOUS, RESTRICTED, UNAVAILABLE, BLOCKED and UNKNOWN.
func isKeypadSpelling(value uint64) bool {
	switch value {
	case 266696687, 7378742833, 17378742833, 86282452253, 2562533, 8656696:
		return true
	}
	return false
}

// similarity is the share of the longer number's digits that both start with.
func similarity(a, b number) float64 {
	length, longer := min(a.length(), b.length()), max(a.length(), b.length())
	if length == 0 {
		return 0
	}
	x, y := a.value(), b.value()
	if length < longer {
		x, y = x/powersOfTen[a.length()-length], y/powersOfTen[b.length()-length]
	}
	// They differ in at least as many last digits as their gap has, and mostly in no more.
	differing := bits.Len64(max(x, y)-min(x, y)) * 1233 >> 12
	if max(x, y)-min(x, y) >= powersOfTen[differing] {
		differing++
	}
	x, y = x/powersOfTen[differing], y/powersOfTen[differing]
	for length -= differing; x != y; length-- {
		x, y = x/10, y/10
	}
	return float64(length) / float64(longer)
}

// plainSigns rewrites the signs around digits. "+44 (0)20" shows the prefix that is dialled from inside the country.
var plainSigns = strings.NewReplacer("(0)", "", "%2b", "+", "\u2010", "-", "\u2013", "-")

// thousands is how a spreadsheet groups digits. Any other comma is a pause in dialling.
var thousands = regexp.MustCompile(`^\d{1,3}(,\d{3})+$`)
