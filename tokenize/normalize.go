package tokenize

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"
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
	start := len(dst)
	if isASCII(text) {
		dst = appendFoldedASCII(dst, text)
	} else {
		// Invisible characters go first, because they would keep a letter and its accent apart.
		dst = appendComposed(dst, unmask(joinJamo(strings.Map(visible.At, text))))
	}
	if last := len(dst) - 1; last >= start && dst[last] == ' ' {
		dst[last], dst = 0, dst[:last]
	}
	if plain := borrow(dst[start:]); mayBeDefanged(plain) {
		// Nothing grows, so the text is written over itself.
		kept := copy(dst[start:], refang.Replace(plain))
		clear(dst[start+kept:])
		dst = dst[:start+kept]
	}
	return dst
}

var composers = sync.Pool{New: func() any { return new(norm.Iter) }}

// appendComposed appends the text in NFKC, folded. The library's other ways to do so allocate.
func appendComposed(dst []byte, text string) []byte {
	composed := norm.NFKC.QuickSpanString(text)
	dst, last := appendFolded(dst, text[:composed], ' ')
	if composed < len(text) {
		segments := composers.Get().(*norm.Iter)
		for segments.InitString(norm.NFKC, text[composed:]); !segments.Done(); {
			dst, last = appendFolded(dst, borrow(segments.Next()), last)
		}
		*segments = norm.Iter{} // The text is not ours to keep.
		composers.Put(segments)
	}
	return dst
}

// appendFolded drops each space that follows another. It takes and returns the last character so far.
func appendFolded(dst []byte, text string, last rune) ([]byte, rune) {
	for _, r := range text {
		if r = fold(r); r > ' ' || (r == ' ' && last != ' ') {
			dst, last = utf8.AppendRune(dst, r), r
		}
	}
	return dst, last
}

// appendFoldedASCII is appendFolded without a branch to mispredict at the end of each word.
func appendFoldedASCII(dst []byte, text string) []byte {
	end, last := len(dst), byte(' ')
	dst = slices.Grow(dst, len(text))[:end+len(text)]
	for i := range len(text) {
		b := foldedASCII[text[i]%utf8.RuneSelf]
		dst[end] = b
		end += min(1, int(b-' '|(last-' ')))
		last = b
	}
	return dst[:end]
}

var foldedASCII = func() (table [utf8.RuneSelf]byte) {
	for r := range table {
		table[r] = byte(max(' ', unicode.ToLower(rune(r%0x7f))))
	}
	return table
}()

func isASCII(text string) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	for i := range len(text) {
		all |= uint64(text[i])
	}
	return all&0x8080808080808080 == 0
}

// mayBeDefanged is a quick test that is true of all that refang changes.
func mayBeDefanged(text string) bool {
	for _, sign := range [...]string{"[", "{", "(.", "(dot", "xxp", "**p"} {
		if strings.IndexByte(text, sign[0]) >= 0 && strings.Contains(text, sign) {
			return true
		}
	}
	return strings.Contains(text, "dot ")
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
	if r < utf8.RuneSelf {
		return rune(foldedASCII[r])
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
