package display

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"
)

func TestNoControlReachesATerminalAndJSONStillSaysTheSame(t *testing.T) {
	for r := range rune(0x3000) {
		var out strings.Builder
		text := "a" + string(r) + "한"
		require.NoError(t, JSON(&out).Encode(text))
		acts := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
		require.False(t, strings.ContainsFunc(strings.TrimSuffix(out.String(), "\n")+Line(text), acts), "%U", r)
		var back string
		require.NoError(t, json.Unmarshal([]byte(out.String()), &back))
		require.Equal(t, text, back)
	}
}
