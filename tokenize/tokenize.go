// Package tokenize turns text into the tokens that models read.
//
// Every tokeniser starts from [Normalize]. Links, numbers, amounts and mail
// addresses become markers such as "<link:shortener>", which describe them without
// repeating them. Text can never spell a marker, because "<" is not part of a word.
package tokenize

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"
)

// Tokenizer splits text. It must be safe for concurrent use.
type Tokenizer interface {
	// Tokenize appends the tokens of text to dst. No token is empty or holds a line break.
	Tokenize(dst *Tokens, text string)
}

// VocabularyUser is a Tokenizer whose tokens depend on a model's vocabulary.
type VocabularyUser interface {
	Using(v *Vocabulary) (Tokenizer, error)
}

var (
	mutex   sync.Mutex
	loaders = map[string]func() (Tokenizer, error){}
)

// Register makes a tokeniser available to bundles under a name. load runs once, at first use.
func Register(name string, load func() (Tokenizer, error)) {
	mutex.Lock()
	defer mutex.Unlock()
	loaders[name] = sync.OnceValues(load)
}

// Lookup returns the tokeniser of that name. "words", "english", "characters" and "syllables" are built in.
func Lookup(name string) (Tokenizer, error) {
	mutex.Lock()
	load := loaders[name]
	mutex.Unlock()
	if load == nil {
		if folder, _, _ := strings.Cut(name, "-"); folder == "korean" || folder == "chinese" || folder == "hanzi" || folder == "wordpiece" {
			return nil, fmt.Errorf("unknown tokenizer %q: import _ \"github.com/dialsieve/dialsieve/tokenize/%s\"", name, folder)
		}
		return nil, fmt.Errorf("unknown tokenizer %q: import the package that registers it", name)
	}
	return load()
}

// Tokens is a reusable list of tokens. The zero value is empty.
type Tokens struct {
	text         []byte
	ends, places []int32
	// normalized and letters are scratch space.
	normalized, letters []byte
	mended              [longestMended]byte
}

// Len returns the number of tokens.
func (t *Tokens) Len() int { return len(t.ends) }

// At returns token i, which is valid until Reset.
func (t *Tokens) At(i int) []byte {
	if i == 0 {
		return t.text[:t.ends[0]]
	}
	return t.text[t.ends[i-1]:t.ends[i]]
}

// End returns where the word or link that gave token i ends in the [Normalize]d text. Only [Words] and [English] keep track of that.
func (t *Tokens) End(i int) int { return int(t.places[i]) }

// Strings returns a copy of the tokens.
func (t *Tokens) Strings() []string {
	all := make([]string, t.Len())
	for i := range all {
		all[i] = string(t.At(i))
	}
	return all
}

// Append adds one token, made of the given parts.
func (t *Tokens) Append(parts ...string) {
	for _, part := range parts {
		t.text = append(t.text, part...)
	}
	t.endToken()
}

func (t *Tokens) endToken() { t.ends = append(t.ends, int32(len(t.text))) }

// Reset empties the list and wipes the text from its memory.
func (t *Tokens) Reset() {
	clear(t.text)
	t.text, t.ends, t.places = t.text[:0], t.ends[:0], t.places[:0]
}

// drop removes the given tokens from among those from first on.
func (t *Tokens) drop(first int, unwanted map[string]bool) {
	ends, text, from := t.ends[first:], t.text, int32(0)
	if first > 0 {
		from = t.ends[first-1]
	}
	t.text, t.ends = text[:from], t.ends[:first]
	for _, end := range ends {
		if token := text[from:end]; !unwanted[string(token)] {
			t.text = append(t.text, token...)
			t.endToken()
		}
		from = end
	}
	clear(text[len(t.text):])
}

// borrow views bytes as a string, which is good only until they change.
func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// withNormalized lends use the normalised text, which it must not keep.
func (t *Tokens) withNormalized(text string, use func(normalized string)) {
	t.normalized = appendNormalized(t.normalized[:0], text)
	use(borrow(t.normalized))
	clear(t.normalized)
}
