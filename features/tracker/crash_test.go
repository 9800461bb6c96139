package tracker

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/features"
)

const savePathVariable = "DIALSIEVE_TEST_SAVE_PATH"

// twoStates are each several writes long. Without ids or names, a tracker always saves the same bytes.
func twoStates(t *testing.T) (states [2]*Tracker) {
	for i := range states {
		records := make([]features.Record, 3000+2000*i)
		for n := range records {
			records[n] = record(fmt.Sprint(100+i), fmt.Sprint(200+n%7), n, n%90)
		}
		states[i] = filled(t, Options{}, records...)
	}
	return states
}

func saveUntilKilled(t *testing.T, states [2]*Tracker, path string) {
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // It ends if the parent dies.
		os.Exit(1)
	}()
	fmt.Println("saving")
	for i := 0; ; i++ {
		require.NoError(t, states[i%2].SaveFile(path))
	}
}

func TestAKilledSaveLeavesTheOldStateOrTheNew(t *testing.T) {
	states := twoStates(t)
	if path := os.Getenv(savePathVariable); path != "" {
		saveUntilKilled(t, states, path)
	}
	path := filepath.Join(t.TempDir(), "state")
	var whole [2]bytes.Buffer
	began := time.Now()
	for i, state := range states {
		require.NoError(t, state.SaveFile(path))
		require.NoError(t, state.Save(&whole[i]))
	}
	bothSaves := time.Since(began) + time.Millisecond

	for kills := 0; kills < 3 || (kills < 60 && time.Since(began) < 1500*time.Millisecond); kills++ {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), savePathVariable+"="+path)
		_, err := child.StdinPipe()
		require.NoError(t, err)
		out, err := child.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, child.Start())
		said := bufio.NewReader(out)
		line, _ := said.ReadString('\n')
		require.Equal(t, "saving\n", line)

		time.Sleep(rand.N(2 * bothSaves))
		require.NoError(t, child.Process.Kill())
		complaint, _ := io.ReadAll(said)
		require.Error(t, child.Wait())
		require.Empty(t, string(complaint))

		left, err := os.ReadFile(path)
		require.NoError(t, err)
		require.True(t, bytes.Equal(left, whole[0].Bytes()) || bytes.Equal(left, whole[1].Bytes()), "kill %d left %d bytes", kills, len(left))
		_, err = Restore(bytes.NewReader(left), Options{})
		require.NoError(t, err)
	}
}
