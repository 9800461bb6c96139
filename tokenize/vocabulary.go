package tokenize

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dialsieve/dialsieve/internal/wordtable"
)

// The first two ids of every vocabulary that dialsieve makes.
const (
	PadID     = 0
	UnknownID = 1
)

const reserved = "<pad>\n<unk>\n"

// Vocabulary numbers tokens. It does not change once made.
type Vocabulary struct {
	lines   string
	ids     *wordtable.Table[int32]
	unknown int32
	buckets int
}

// NewVocabulary numbers the given tokens in order, after the two reserved ids.
func NewVocabulary(tokens []string) (*Vocabulary, error) {
	if len(tokens) == 0 {
		return nil, errors.New("the vocabulary has no tokens")
	}
	return ParseVocabulary(reserved + strings.Join(tokens, "\n") + "\n")
}

// ParseVocabulary reads the form that [Vocabulary.String] writes.
func ParseVocabulary(lines string) (*Vocabulary, error) {
	v := &Vocabulary{lines: lines, unknown: UnknownID, ids: wordtable.New[int32](1 + strings.Count(lines, "\n"))}
	for line := range strings.Lines(lines) {
		token, id := strings.TrimRight(line, "\r\n"), v.ids.Len()
		if token == "" || !v.ids.Add(token, int32(id)) {
			return nil, fmt.Errorf("vocabulary line %d: %q is empty or repeated", id+1, token)
		}
	}
	if v.ids.Len() <= UnknownID {
		return nil, errors.New("a vocabulary starts with two lines, for padding and for unknown tokens")
	}
	return v, nil
}

// String returns one token a line. A token's id is its line's number, counted from 0.
func (v *Vocabulary) String() string { return v.lines }

// Len returns the number of ids, those of any buckets included.
func (v *Vocabulary) Len() int { return v.ids.Len() + v.buckets }

// ID returns a token's id, if it has one.
func (v *Vocabulary) ID(token string) (id int32, ok bool) { return v.ids.Get(token) }

// Tokens lists the tokens by id.
func (v *Vocabulary) Tokens() []string {
	tokens := make([]string, 0, v.ids.Len())
	for line := range strings.Lines(v.lines) {
		tokens = append(tokens, strings.TrimRight(line, "\r\n"))
	}
	return tokens
}

// WithUnknown returns a copy that gives unknown tokens another id, for a vocabulary from elsewhere.
func (v *Vocabulary) WithUnknown(id int32) *Vocabulary {
	other := *v
	other.unknown = id
	return &other
}

// AppendIDs appends the id of each token to dst, or the spelling of one that has none.
func (v *Vocabulary) AppendIDs(dst []int32, tokens *Tokens) []int32 {
	for i := range tokens.Len() {
		if id, ok := v.ids.Get(borrow(tokens.At(i))); ok {
			dst = append(dst, id)
		} else {
			dst = v.AppendSpelling(dst, borrow(tokens.At(i)))
		}
	}
	return dst
}
