package hanzi

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/tokenize"
)

func TestScriptAndSpacingMakeNoDifference(t *testing.T) {
	tokenizer, err := tokenize.Lookup("hanzi")
	require.NoError(t, err)
	var tokens tokenize.Tokens
	tokenizer.Tokenize(&tokens, "貸.款 审批，加LINE")
	assert.Equal(t, []string{"贷", "款", "审", "批", "加", "line"}, tokens.Strings())
}

func TestFoldingTwiceChangesNothing(t *testing.T) {
	fold, folded := Simplify, 0
	for r := range rune(0x32000) {
		require.Equal(t, string(fold(r)), string(fold(fold(r))))
		if fold(r) != r {
			folded++
		}
	}
	assert.Greater(t, folded, 5000)
}
