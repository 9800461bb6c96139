package detector

import (
	"slices"
	"unicode"

	"github.com/dialsieve/dialsieve/internal/runetable"
)

type script struct {
	letters []*unicode.RangeTable
	// code is the ISO 15924 code that CLDR gives the languages written in it.
	code          string
	usualLanguage string
	// weight is roughly how many Latin letters one character stands for.
	weight int
}

const (
	latin = iota
	han
	hangul
	kana
	// foreignLatin is Latin that is not English. No character has it by itself.
	foreignLatin
)

func tables(t ...*unicode.RangeTable) []*unicode.RangeTable { return t }

var scripts = [...]script{
	latin:        {tables(unicode.Latin), "Latn", usualLanguage, 1},
	han:          {tables(unicode.Han), "Hans", "zh", 3},
	hangul:       {tables(unicode.Hangul), "Kore", "ko", 3},
	kana:         {tables(unicode.Hiragana, unicode.Katakana), "Jpan", "ja", 2},
	foreignLatin: {nil, "Latn", "", 1},
	{tables(unicode.Bengali), "Beng", "bn", 1},
	{tables(unicode.Cyrillic), "Cyrl", "ru", 1},
	{tables(unicode.Arabic), "Arab", "ar", 1},
	{tables(unicode.Devanagari), "Deva", "hi", 1},
	{tables(unicode.Greek), "Grek", "el", 1},
	{tables(unicode.Hebrew), "Hebr", "he", 1},
	{tables(unicode.Thai), "Thai", "th", 1},
	{tables(unicode.Tamil), "Taml", "ta", 1},
	{tables(unicode.Telugu), "Telu", "te", 1},
	{tables(unicode.Kannada), "Knda", "kn", 1},
	{tables(unicode.Malayalam), "Mlym", "ml", 1},
	{tables(unicode.Gujarati), "Gujr", "gu", 1},
	{tables(unicode.Gurmukhi), "Guru", "pa", 1},
	{tables(unicode.Oriya), "Orya", "or", 1},
	{tables(unicode.Sinhala), "Sinh", "si", 1},
	{tables(unicode.Armenian), "Armn", "hy", 1},
	{tables(unicode.Georgian), "Geor", "ka", 1},
	{tables(unicode.Ethiopic), "Ethi", "am", 2},
	{tables(unicode.Myanmar), "Mymr", "my", 1},
	{tables(unicode.Khmer), "Khmr", "km", 1},
	{tables(unicode.Lao), "Laoo", "lo", 1},
	{tables(unicode.Letter), "", "", 1}, // every other script
}

// scriptOf gives a place in scripts, or -1.
var scriptOf = runetable.Table[int8]{Of: func(r rune) int8 {
	return int8(slices.IndexFunc(scripts[:], func(s script) bool { return unicode.In(r, s.letters...) }))
}}
