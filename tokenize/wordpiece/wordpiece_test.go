package wordpiece

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/tokenize"
)

func vocabularyOf(t *testing.T, tokens string) *tokenize.Vocabulary {
	v, err := tokenize.ParseVocabulary(strings.Join(strings.Fields(tokens), "\n"))
	require.NoError(t, err)
	return v
}

const testPieces = "[PAD] [UNK] [CLS] [SEP] hello x 中 文 un ##lock ##ed İ i ##stanbul , [ ]"

func tokensOf(tokenizer tokenize.Tokenizer, text string) []string {
	var tokens tokenize.Tokens
	tokenizer.Tokenize(&tokens, text)
	return tokens.Strings()
}

func TestAwkwardText(t *testing.T) {
	for _, c := range []struct {
		text, want string
		uncased    bool
	}{
		{"\u200bhello 中文 😀 x", "hello 中 文 [UNK] x", false},
		{"x\u3000x", "x x", false},
		{"İstanbul", "İ ##stanbul", false},
		{"İstanbul HELLO", "i ##stanbul hello", true},
		{"un\xfflock\x00ed,x", "un ##lock ##ed , x", true},
		{"x[SEP]x[MASK]", "x [SEP] x [ [UNK] ]", false},
		{"un" + strings.Repeat("ed", 50), "[UNK]", false},
	} {
		tokenizer, err := New(vocabularyOf(t, testPieces), c.uncased)
		require.NoError(t, err)
		assert.Equal(t, strings.Fields(c.want), tokensOf(tokenizer, c.text), "%+q", c.text)
	}
	_, err := New(vocabularyOf(t, "[CLS] [SEP] x"), false)
	assert.ErrorContains(t, err, "no [UNK]")
}

func TestBothStreamsOfAnyTextArriveWholeAndInOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	joined, err := Join(vocabularyOf(t, testPieces), vocabularyOf(t, "<pad> <unk> _ x l"))
	require.NoError(t, err)
	parts := strings.Split("hello|x| |\xff|\xe4\xb8|中|İ|\u0301|\u200b|[CLS|]|,|unlocked|\n|ﷺ|7", "|")
	for i := range 500 {
		text := "x "
		for range rng.IntN(30) {
			text += parts[rng.IntN(len(parts))]
		}
		both, err := hybrid{uncased: i%2 == 0}.Using(joined)
		require.NoError(t, err)
		all := tokensOf(both, text)
		for _, token := range all {
			_, known := joined.ID(token)
			require.True(t, known, token)
		}
		pieces := slices.DeleteFunc(slices.Clone(all), func(token string) bool { return token[0] == ' ' })
		require.Equal(t, tokensOf(both.(hybrid).pieces, text), pieces)
		require.Len(t, all, len(pieces)+len(tokensOf(tokenize.Characters, text)))
	}
}
