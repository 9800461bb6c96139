package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dialsieve/dialsieve/internal/runetable"
)

// NormalizerVersion is recorded in bundles. It changes whenever the same text would
// give a built-in tokeniser different tokens.
const NormalizerVersion = 1

// Normalize returns text in NFKC and lower case, without invisible characters, with
// every script's digits as 0 to 9, and with single spaces between its words.
// Look-alike letters, separated jamo and defanged links are written plainly.
func Normalize(text string) string { return string(appendNormalized(nil, text)) }

// Blank reports whether text has nothing visible in it.
func Blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return fold(r) > ' ' })
}

func appendNormalized(dst []byte, text string) []byte {
	if !isASCII(text) {
		// Invisible characters go first, because they would keep a letter and its accent apart.
		text = norm.NFKC.String(unmask(joinJamo(strings.Map(visible.At, text))))
	}
	start, last, defanged := len(dst), ' ', false
	for _, r := range text {
		if r = fold(r); r < 0 || (r == ' ' && last == ' ') {
			continue
		}
		defanged = defanged || (r < utf8.RuneSelf && endsDefanging[r] && endsDefanged(dst[start:], byte(r)))
		dst, last = utf8.AppendRune(dst, r), r
	}
	if last == ' ' && len(dst) > start {
		dst[len(dst)-1], dst = 0, dst[:len(dst)-1]
	}
	if plain := borrow(dst[start:]); defanged {
		// Nothing grows, so the text is written over itself.
		kept := copy(dst[start:], refang.Replace(plain))
		clear(dst[start+kept:])
		dst = dst[:start+kept]
	}
	return dst
}

func isASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

var endsDefanging = [utf8.RuneSelf]bool{']': true, ')': true, '}': true, 'p': true, 't': true}

// endsDefanged is a quick test that is true of all that refang changes.
func endsDefanged(before []byte, last byte) bool {
	text := borrow(before)
	switch last {
	case 'p':
		return strings.HasSuffix(text, "xx") || strings.HasSuffix(text, "**")
	case 't':
		return strings.HasSuffix(text, " do")
	}
	return text != "" && strings.IndexByte(".:/t", text[len(text)-1]) >= 0
}

// refang undoes the ways of writing a link so that no filter sees one.
var refang = func() *strings.Replacer {
	pairs := []string{"hxxp", "http", "h**p", "http", "[:]", ":", "[://]", "://", "[/]", "/"}
	for _, dot := range []string{"[.]", "(.)", "{.}", "[dot]", "(dot)", "{dot}"} {
		pairs = append(pairs, " "+dot+" ", ".", dot, ".")
	}
	for _, top := range strings.Fields("com net org info xyz ly") {
		pairs = append(pairs, " dot "+top, "."+top)
	}
	return strings.NewReplacer(pairs...)
}()

// fold returns r's normal form, or -1 to drop it.
func fold(r rune) rune {
	switch {
	case 'A' <= r && r <= 'Z':
		return r + 'a' - 'A'
	case r < 0x7f:
		return max(r, ' ')
	}
	return folded.At(r)
}

var folded = runetable.Table[rune]{Of: foldWide}

func foldWide(r rune) rune {
	const blankBraille = 0x2800
	switch {
	case dropInvisible(r) < 0:
		return -1
	case unicode.IsLetter(r):
		return unicode.ToLower(r)
	case unicode.IsSpace(r), unicode.IsControl(r), r == blankBraille:
		return ' '
	case unicode.IsDigit(r):
		// Unicode lays out digits in runs of ten that start with zero.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return r
}

var visible = runetable.Table[rune]{Of: dropInvisible}

func dropInvisible(r rune) rune {
	const softHyphen = 0xad // the first invisible character
	if r >= softHyphen && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
		return -1
	}
	return r
}
