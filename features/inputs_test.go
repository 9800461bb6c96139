package features

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThePapersInputsByHand(t *testing.T) {
	in := Inputs{Set: Paper, MinCalls: 1}
	require.NoError(t, in.Fit([]*Profile{{Outgoing: 10, Callees: 2, MeanSeconds: 50}, {Outgoing: 30, Callees: 4, MeanSeconds: 60, MaxSimilarity: 1}}))
	got, err := in.Append(nil, &Profile{Caller: "+9 05", Outgoing: 15, Callees: 9, MaxSimilarity: 0.5, MeanSeconds: 1})
	require.NoError(t, err)
	want := make([]float32, 170)
	for place := range 14 {
		want[10*place] = 1
	}
	want[149], want[150], want[165] = 1, 1, 1
	assert.Equal(t, append(want, 0.25, 1, 0.5, 0.5, 0, 0.5), got)
	assert.Equal(t, 176, in.Len())
}

func TestTiesRankMidway(t *testing.T) {
	for figure, want := range map[float64]float64{-1: 0, 0: 0, 1: 0.125, 2: 0.25, 4: 0.75, 5: 1} {
		assert.Equal(t, want, rank([]float64{0, 2, 4, 4, 4}, figure), figure)
	}
}

func TestAnExtraFigureMayBeUnknownButNotMissing(t *testing.T) {
	in, p := Inputs{Set: Behaviour, Extra: []string{"handsets"}}, &Profile{Calls: 2, Peers: 1, Extra: map[string]float64{"handsets": math.NaN()}}
	require.NoError(t, in.Fit([]*Profile{p}))
	got, err := in.Append(nil, p)
	require.NoError(t, err)
	assert.Len(t, got, in.Len())
	assert.Zero(t, got[6])
	_, err = in.Append(nil, &Profile{Calls: 2, Peers: 1})
	assert.ErrorContains(t, err, `"handsets"`)
}
