package tokenize

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Segmenter finds words where spaces do not mark them.
type Segmenter struct {
	// Fold, if set, rewrites each letter first.
	Fold func(rune) rune
	// Split appends the words in a run of letters, none of them Latin, Greek or Cyrillic. It must not keep the run.
	Split func(dst *Tokens, run string)
	// Unspaced means that the language has no spaces, so any between its letters are dropped, as are dots and hyphens.
	Unspaced bool
}

// Segmented returns [Words] with a segmenter. Links, numbers and Latin words are found as before.
func Segmented(s Segmenter) Tokenizer { return words{segmenter: &s} }

// bridgedEnd returns the end of eastern letters, and of single separators between them.
func (s *scanner) bridgedEnd(at int) int {
	for {
		at = s.runEnd(at, easternLetter)
		if next, _ := s.classAt(at + 1); next != easternLetter || strings.IndexByte(separators, s.byteAt(at)) < 0 {
			return at
		}
		at++
	}
}

func (s *scanner) segment(at, end int) int {
	s.out.letters = appendLetters(s.out.letters[:0], s.text[at:end], s.segmenter.Fold)
	for run := borrow(s.out.letters); run != ""; {
		before, word, after := s.own.cut(run)
		if before != "" {
			s.segmenter.Split(s.out, before)
		}
		if run = after; word != "" {
			s.out.Append(word)
		}
	}
	clear(s.out.letters)
	return end
}

// Dictionary is a user's own changes to a tokeniser. It travels in the bundle.
type Dictionary struct {
	// Words are kept whole by the Korean and Chinese tokenisers, wherever they occur.
	Words []string `json:"words,omitempty"`
	// StopWords are dropped.
	StopWords []string `json:"stop_words,omitempty"`
}

type ownWords struct {
	// prefixes maps each beginning of a word to whether it is a whole one.
	prefixes, stop map[string]bool
}

// Apply returns one of dialsieve's tokenisers with the changes made.
func (d Dictionary) Apply(t Tokenizer) (Tokenizer, error) {
	if len(d.Words)+len(d.StopWords) == 0 {
		return t, nil
	}
	w, ok := t.(words)
	if !ok || w.spelt || (w.segmenter == nil && len(d.Words) > 0) {
		return nil, errors.New("this tokenizer takes no dictionary")
	}
	// With a segmenter that cuts nothing, an entry is written as it will be in text.
	whole, own := w, &ownWords{map[string]bool{}, map[string]bool{}}
	if w.segmenter != nil {
		whole.segmenter = &Segmenter{Fold: w.segmenter.Fold, Split: func(dst *Tokens, run string) { dst.Append(run) }}
	}
	for i, entry := range append(d.Words[:len(d.Words):len(d.Words)], d.StopWords...) {
		var tokens Tokens
		whole.Tokenize(&tokens, entry)
		const longest = 96
		if tokens.Len() != 1 || len(tokens.At(0)) > longest {
			return nil, fmt.Errorf("dictionary entry %.40q is not one word in one script", entry)
		}
		if word := string(tokens.At(0)); i < len(d.Words) {
			own.add(word)
		} else {
			own.stop[word] = true
		}
	}
	w.own = own
	return w, nil
}

func (o *ownWords) add(word string) {
	for at := range word {
		if !o.prefixes[word[:at]] {
			o.prefixes[word[:at]] = false
		}
	}
	o.prefixes[word] = true
}

// cut finds the first of the words in run, and the longest that starts there.
func (o *ownWords) cut(run string) (before, word, after string) {
	if o == nil {
		return run, "", ""
	}
	for start := range run {
		for end, known := start, true; known && end < len(run); {
			_, size := utf8.DecodeRuneInString(run[end:])
			end += size
			var whole bool
			if whole, known = o.prefixes[run[start:end]]; whole {
				word = run[start:end]
			}
		}
		if word != "" {
			return run[:start], word, run[start+len(word):]
		}
	}
	return run, "", ""
}
