package tracker

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/fuzzing"
)

// FuzzRestore takes state without its checksum and adds the right one, so that changes reach what lies behind it.
func FuzzRestore(f *testing.F) {
	first, second := record("+12025550100", "client:alice", 1, 30), record("2025550100", "anonymous", 2, 50)
	first.ID, second.ID, second.Link = "a", "b", "a"
	var joined bytes.Buffer
	require.NoError(f, filled(f, Options{}, first, second, record("2025550100", "3125550100", 3000, 0)).Save(&joined))
	for _, state := range [][]byte{savedState(f), joined.Bytes()} {
		f.Add(state[:len(state)-sha256.Size], uint8(0))
		f.Add(state[:len(state)-sha256.Size], uint8(1))
	}
	f.Add([]byte(`{"dialsieve_tracker":1,"zone":"UTC","entries":60000000,"keys":-1,"names":9}`+"\n"), uint8(2))

	f.Fuzz(func(t *testing.T, body []byte, window uint8) {
		o := Options{Window: []time.Duration{0, 7 * 24 * time.Hour, time.Hour}[window%3]}
		sum := sha256.Sum256(body)
		fuzzing.Bounded(t, 32<<20+1024*len(body), func() {
			tracker, err := Restore(bytes.NewReader(slices.Concat(body, sum[:])), o)
			if err != nil {
				return
			}
			tracker.InferRegion()
			require.NoError(t, tracker.Add(second, first))
			for _, p := range profilesOf(t, tracker) {
				live := tracker.Profile(p.Caller, p.From)
				require.NoError(t, p.Check())
				require.NoError(t, live.Check())
			}
			tracker.Forget(midnight)
			var saved bytes.Buffer
			require.NoError(t, tracker.Save(&saved))
			again, err := Restore(&saved, o)
			require.NoError(t, err)
			require.Equal(t, profilesOf(t, tracker), profilesOf(t, again))
		})
	})
}
