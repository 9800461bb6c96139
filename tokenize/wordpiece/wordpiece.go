// Package wordpiece gives BERT's tokens, with the same ids as Hugging Face's tokenizer.
//
// Importing it registers the tokenisers "wordpiece" and "wordpiece-uncased", which bert-charcnn reads.
package wordpiece

import (
	"fmt"
	"strings"

	"github.com/sugarme/tokenizer/model"
	"github.com/sugarme/tokenizer/model/wordpiece"

	"github.com/dialsieve/dialsieve/tokenize"
)

// The tokens that every BERT vocabulary has.
const (
	Start   = "[CLS]"
	End     = "[SEP]"
	Unknown = "[UNK]"
)

// Tokenizer cuts text into a vocabulary's pieces. It is safe for concurrent use.
type Tokenizer struct {
	// Only the library's model is used: its normaliser and alignment panic on some text, and misread other.
	model      wordpiece.WordPiece
	vocabulary *tokenize.Vocabulary
	uncased    bool
}

// New takes a parsed vocab.txt. An uncased model's text is put in lower case, without accents.
func New(vocabulary *tokenize.Vocabulary, uncased bool) (*Tokenizer, error) {
	for _, token := range []string{Start, End, Unknown} {
		if _, ok := vocabulary.ID(token); !ok {
			return nil, fmt.Errorf("the vocabulary has no %s, so it is not BERT's", token)
		}
	}
	ids := make(model.Vocab, vocabulary.Len())
	for id, token := range vocabulary.Tokens() {
		ids[token] = id
	}
	return &Tokenizer{wordpiece.NewWordPieceBuilder().Vocab(&ids).Build(), vocabulary, uncased}, nil
}

// Encode returns the ids of [CLS], all the text's pieces and [SEP]. Bytes that are not UTF-8 are dropped.
func (t *Tokenizer) Encode(text string) []int32 {
	var tokens tokenize.Tokens
	tokens.Append(Start)
	t.Tokenize(&tokens, text)
	tokens.Append(End)
	return t.vocabulary.AppendIDs(nil, &tokens)
}

// Tokenize appends the text's pieces.
func (t *Tokenizer) Tokenize(dst *tokenize.Tokens, text string) {
	for text != "" {
		before, special := t.cutAtSpecial(text)
		for word := range words(before, t.uncased) {
			pieces, _ := t.model.Tokenize(word) // It fails only without Unknown.
			for _, piece := range pieces {
				dst.Append(piece.Value)
			}
		}
		if text = text[len(before)+len(special):]; special != "" {
			dst.Append(special)
		}
	}
}

// cutAtSpecial finds the first special token, which is taken whole wherever it is written.
func (t *Tokenizer) cutAtSpecial(text string) (before, special string) {
	for at := range len(text) {
		if text[at] != '[' {
			continue
		}
		for _, token := range [...]string{Start, End, Unknown, "[PAD]", "[MASK]"} {
			if _, ok := t.vocabulary.ID(token); ok && strings.HasPrefix(text[at:], token) {
				return text[:at], token
			}
		}
	}
	return text, ""
}
