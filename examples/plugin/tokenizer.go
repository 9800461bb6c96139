package acme

import (
	"strings"

	"github.com/dialsieve/dialsieve/tokenize"
)

func init() {
	tokenize.Register("acme-stems", func() (tokenize.Tokenizer, error) { return stems{}, nil })
}

// stems keeps each word's first six letters, which suits a language with long endings.
type stems struct{}

func (stems) Tokenize(dst *tokenize.Tokens, text string) {
	var words tokenize.Tokens
	tokenize.Words.Tokenize(&words, text)
	for _, word := range words.Strings() {
		if letters := []rune(word); len(letters) > 6 && !strings.HasPrefix(word, "<") {
			word = string(letters[:6])
		}
		dst.Append(word)
	}
}
