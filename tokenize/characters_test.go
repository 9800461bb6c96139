package tokenize

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWordsAreCutIntoCharactersAndMarkersAreNot(t *testing.T) {
	const text = "টাকা, A ৳৫০০"
	for want, tokenizer := range map[string]Tokenizer{
		"ট া ক া _ a _ <amount:3>": Characters,
		"ট া ক া <amount:3>":       syllables,
	} {
		var tokens Tokens
		tokenizer.Tokenize(&tokens, text)
		assert.Equal(t, strings.Fields(want), tokens.Strings())
	}
}
