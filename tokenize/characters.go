package tokenize

import "unicode/utf8"

// Characters is the tokeniser "characters": [Words], with each word as its characters and then "_". Markers stay whole.
var Characters Tokenizer = words{gram: 1}

// Trigrams is the tokeniser "trigrams": [Words], with each word as its runs of three characters, where "_" marks its ends.
var Trigrams Tokenizer = words{gram: 3}

func init() {
	Register("characters", func() (Tokenizer, error) { return Characters, nil })
	Register("trigrams", func() (Tokenizer, error) { return Trigrams, nil })
}

// appendGrams appends every run of n characters in a word.
func (t *Tokens) appendGrams(word string, n int) {
	if t.letters = t.letters[:0]; n > 1 {
		t.letters = append(t.letters, '_')
	}
	t.letters = append(appendLetters(t.letters, word, nil), '_')
	marked, from, characters := borrow(t.letters), 0, 0
	for at, r := range marked {
		if characters++; characters >= n {
			t.Append(marked[from : at+utf8.RuneLen(r)])
			_, size := utf8.DecodeRuneInString(marked[from:])
			from += size
		}
	}
	clear(t.letters)
}
