package tokenize

import "unicode/utf8"

// Characters is the tokeniser "characters": [Words], with each word as its characters and then "_". Markers stay whole.
var Characters Tokenizer = words{spelt: true}

// syllables is the tokeniser "syllables": [Words], with each letter that is not western as a token, however it was spaced.
var syllables = Segmented(Segmenter{Split: EachLetter, Unspaced: true})

func init() {
	Register("characters", func() (Tokenizer, error) { return Characters, nil })
	Register("syllables", func() (Tokenizer, error) { return syllables, nil })
}

// EachLetter is a Segmenter's Split that needs no dictionary.
func EachLetter(dst *Tokens, run string) {
	for at, r := range run {
		dst.Append(run[at : at+utf8.RuneLen(r)])
	}
}

func (t *Tokens) appendCharacters(word string) {
	t.letters = append(appendLetters(t.letters[:0], word, nil), '_')
	EachLetter(t, borrow(t.letters))
	clear(t.letters)
}
