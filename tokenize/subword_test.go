package tokenize

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnUnknownWordIsSpelledInBuckets(t *testing.T) {
	v, err := NewVocabulary([]string{"known"})
	require.NoError(t, err)
	v = v.WithBuckets(1000)
	var tokens Tokens
	for _, token := range []string{"known", "<code>", "foo", "foofo", "계좌", "계"} {
		tokens.Append(token)
	}
	ids := v.AppendIDs(nil, &tokens)
	require.Len(t, ids, 8)
	const foo = 3 + 0xa9f37ed7%1000 // FNV-1a's published value
	assert.Equal(t, []int32{2, UnknownID, foo, foo}, ids[:4])
	assert.Equal(t, ids[5], ids[7])
	assert.Subset(t, v.AppendSubwords(nil, "foofo"), ids[3:5])
	assert.Len(t, v.AppendSpelling(nil, "aword-that-goes-on-and-on"), mostPieces)
}

func TestStopWordsLeaveEarlierTokensAlone(t *testing.T) {
	tokenizer, err := Dictionary{StopWords: []string{"THE", "locks"}}.Apply(English)
	require.NoError(t, err)
	var tokens Tokens
	tokens.Append("the")
	tokenizer.Tokenize(&tokens, "The card locked the door")
	assert.Equal(t, []string{"the", "card", "door"}, tokens.Strings())

	_, err = Dictionary{Words: []string{"card"}}.Apply(English)
	assert.ErrorContains(t, err, "takes no dictionary")
}
