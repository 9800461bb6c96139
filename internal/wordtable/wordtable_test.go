package wordtable

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestATableAgreesWithAMap(t *testing.T) {
	const words = 4095
	rng, table, want := rand.New(rand.NewPCG(1, 1)), New[int32](words), map[string]int32{}
	for i := range int32(words) {
		letters := make([]byte, rng.IntN(10))
		for at := range letters {
			letters[at] = "\x00a\xff"[rng.IntN(3)]
		}
		word := string(letters)
		value, known := want[word]
		got, ok := table.Get(word)
		require.Equal(t, known, ok, "%q", word)
		require.Equal(t, value, got, "%q", word)
		if require.Equal(t, !known, table.Add(word, i)); !known {
			want[word] = i
		}
	}
	require.Equal(t, len(want), table.Len())
}
