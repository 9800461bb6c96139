package wordpiece

import (
	"fmt"
	"strings"

	"github.com/dialsieve/dialsieve/tokenize"
)

// The names of bert-charcnn's tokenisers.
const (
	Cased   = "wordpiece"
	Uncased = "wordpiece-uncased"
)

func init() {
	tokenize.Register(Cased, func() (tokenize.Tokenizer, error) { return hybrid{}, nil })
	tokenize.Register(Uncased, func() (tokenize.Tokenizer, error) { return hybrid{uncased: true}, nil })
}

// A character's token starts with a space, which no piece has.
const (
	characterMark    = " "
	unknownCharacter = characterMark + "<unk>"
)

// Join returns BERT's pieces, followed by a vocabulary of [tokenize.Characters].
func Join(pieces, characters *tokenize.Vocabulary) (*tokenize.Vocabulary, error) {
	const separator = "\n" + characterMark
	return tokenize.ParseVocabulary(strings.Join(pieces.Tokens(), "\n") + separator + strings.Join(characters.Tokens(), separator) + "\n")
}

// hybrid spreads a text's pieces evenly among its characters, so that any window has
// about the same part of the text both ways. Without a vocabulary it gives plain characters.
type hybrid struct {
	uncased bool
	pieces  *Tokenizer
}

func (h hybrid) Using(v *tokenize.Vocabulary) (_ tokenize.Tokenizer, err error) {
	if _, ok := v.ID(unknownCharacter); !ok {
		return nil, fmt.Errorf("the vocabulary has no %q: this tokenizer is only for bert-charcnn", unknownCharacter)
	}
	h.pieces, err = New(v, h.uncased)
	return h, err
}

func (h hybrid) Tokenize(dst *tokenize.Tokens, text string) {
	if h.pieces == nil {
		tokenize.Characters.Tokenize(dst, text)
		return
	}
	var pieces, characters tokenize.Tokens
	h.pieces.Tokenize(&pieces, text)
	tokenize.Characters.Tokenize(&characters, text)
	done := 0
	for i := range characters.Len() {
		for ; int64(done)*int64(characters.Len()) < int64(i+1)*int64(pieces.Len()); done++ {
			dst.Append(string(pieces.At(done)))
		}
		token := characterMark + string(characters.At(i))
		if _, ok := h.pieces.vocabulary.ID(token); !ok {
			token = unknownCharacter
		}
		dst.Append(token)
	}
}
