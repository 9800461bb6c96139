package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"

	"github.com/dialsieve/dialsieve/internal/runetable"
)

// glyph is what it takes to tell a disguised Latin letter from one that is itself.
type glyph struct {
	// like is the ASCII letters that it looks like, if any.
	like string
	// script is nil for Latin, and for symbols and marks.
	script *unicode.RangeTable
	// inWord is true of what may be part of a word in an alphabet.
	inWord, latin, digit bool
}

var glyphs = runetable.Table[glyph]{Of: glyphOf}

// unlisted are look-alikes that Unicode's list lacks, or leads to: small capitals, mostly. Each stands for a to z.
var unlisted = []string{"ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡ ʏᴢ", "    ꞓ     ĸ ʍ     ", "🅐🅑🅒🅓🅔🅕🅖🅗🅘🅙🅚🅛🅜🅝🅞🅟🅠🅡🅢🅣🅤🅥🅦🅧🅨🅩", "🅰🅱🅲🅳🅴🅵🅶🅷🅸🅹🅺🅻🅼🅽🅾🅿🆀🆁🆂🆃🆄🆅🆆🆇🆈🆉"}

func isASCIILetters(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || !unicode.IsLetter(r) })
}

func likeness(r rune) string {
	skeleton := confusables.Skeleton(string(r))
	switch {
	case skeleton == "rn":
		return "m"
	case skeleton == "l" && (unicode.IsUpper(r) || unicode.Is(unicode.Nl, r)):
		return "i"
	case isASCIILetters(skeleton):
		return skeleton
	}
	for _, alphabet := range unlisted {
		for _, letter := range []string{string(r), skeleton} {
			if before, _, ok := strings.Cut(alphabet, letter); ok && letter != " " {
				return string('a' + rune(utf8.RuneCountInString(before)))
			}
		}
	}
	return ""
}

func glyphOf(r rune) glyph {
	plain := norm.NFKC.String(string(r))
	switch {
	case isASCIILetters(plain):
		return glyph{inWord: true, latin: unicode.IsLetter(r) || len(plain) == 1}
	case len(plain) == 1:
		return glyph{inWord: isDigit(plain[0])}
	}
	g := glyph{like: likeness(r), digit: unicode.IsDigit(r)}
	if unicode.IsUpper(r) && g.like == "" {
		g.like = likeness(unicode.ToLower(r))
	}
	g.latin = unicode.Is(unicode.Latin, r) || (r >= 0x1f150 && r <= 0x1f189)
	g.inWord = g.like != "" || unicode.IsMark(r) || (unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana))
	if !g.latin && (g.inWord || g.digit) && !unicode.In(r, unicode.Common, unicode.Inherited) {
		for _, script := range unicode.Scripts {
			if unicode.Is(script, r) {
				g.script = script
			}
		}
	}
	return g
}

// spelling sums up one word.
type spelling struct {
	end                     int
	latin, like, mixed, own bool
}

func spellingAt(text string, at int) (s spelling) {
	var script *unicode.RangeTable
	for s.end = at; s.end < len(text); {
		r, size := utf8.DecodeRuneInString(text[s.end:])
		g := glyphs.At(r)
		if !g.inWord {
			break
		}
		s.end, s.latin, s.like = s.end+size, s.latin || g.latin, s.like || (g.like != "" && !g.digit)
		if g.script != nil {
			s.mixed, s.own, script = s.mixed || (script != nil && script != g.script), s.own || g.like == "", g.script
		}
	}
	return s
}

// disguised is true of a word whose letters all look Latin, and are not all of one other script.
func (s spelling) disguised() bool { return s.like && !s.own && (s.latin || s.mixed) }

// unmask writes look-alikes as the Latin letters that they stand for. It does so in disguised words
// and, if there are any, in all words whose script has no letters of its own in the text.
// So Russian or Greek stays as it is.
func unmask(text string) string {
	anyLike, disguise := strings.ContainsFunc(text, func(r rune) bool { return glyphs.At(r).like != "" }), false
	for at := 0; anyLike && !disguise && at < len(text); {
		s := spellingAt(text, at)
		_, size := utf8.DecodeRuneInString(text[s.end:])
		at, disguise = s.end+size, s.disguised()
	}
	if !disguise {
		return text
	}
	present := map[*unicode.RangeTable]bool{}
	for _, r := range text {
		if g := glyphs.At(r); g.script != nil && g.like == "" {
			present[g.script] = true
		}
	}
	var out, field []byte
	for at, changed := 0, false; at < len(text); {
		s := spellingAt(text, at)
		for _, r := range text[at:s.end] {
			if g := glyphs.At(r); g.like != "" && (!present[g.script] || (s.disguised() && !g.digit)) && (s.like || s.latin || s.mixed || s.end-at < 5) {
				field, changed = append(field, g.like...), true
			} else {
				field = utf8.AppendRune(field, r)
			}
		}
		r, size := utf8.DecodeRuneInString(text[s.end:])
		at, field = s.end+size, append(field, text[s.end:s.end+size]...)
		if unicode.IsSpace(r) || at == len(text) {
			out, field, changed = appendField(out, field, changed), field[:0], false
		}
	}
	return string(out)
}

// appendField puts a dot under the labels of what may be an unmasked link, which must never pass for the one that it imitates.
func appendField(dst, field []byte, unmasked bool) []byte {
	for i, b := range field {
		if unmasked && b == '.' && i > 0 && i+1 < len(field) && glyphs.At(rune(field[i-1])).inWord && glyphs.At(rune(field[i+1])).latin {
			dst = append(dst, "\u0323"...)
		}
		dst = append(dst, b)
	}
	return dst
}

// bases gives a Latin letter without its accents, and -1 for a mark.
var bases = runetable.Table[rune]{Of: func(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	if unicode.Is(unicode.Inherited, r) {
		return -1
	}
	base, _ := utf8.DecodeRuneInString(norm.NFD.String(string(r)))
	if base >= utf8.RuneSelf {
		base, _ = utf8.DecodeRuneInString(confusables.Skeleton(string(base)))
	}
	if base < utf8.RuneSelf && unicode.IsLetter(base) {
		return unicode.ToLower(base)
	}
	return r
}}
