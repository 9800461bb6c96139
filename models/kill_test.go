package models

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAProcessKilledWhileSavingLeavesAWholeBundle(t *testing.T) {
	const variable = "DIALSIEVE_TEST_SAVE_INTO"
	both := []*Model{randomModel(t, 1), randomModel(t, 2)}
	for i := 0; os.Getenv(variable) != ""; i++ {
		require.NoError(t, both[i%2].Save(os.Getenv(variable), "card"))
		fmt.Println("saved")
	}
	if testing.Short() {
		t.Skip("it starts processes")
	}
	dir, rng, seen := t.TempDir(), rand.New(rand.NewPCG(1, 1)), map[float64]bool{}
	for range 60 {
		child := exec.Command(os.Args[0], "-test.run", t.Name())
		child.Env = append(os.Environ(), variable+"="+dir)
		out, err := child.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, child.Start())
		for lines, saves := bufio.NewScanner(out), 1+rng.IntN(2); saves > 0; saves-- {
			require.True(t, lines.Scan())
		}
		time.Sleep(time.Duration(rng.IntN(3000)) * time.Microsecond)
		require.NoError(t, child.Process.Kill())
		require.Error(t, child.Wait())
		m, err := Open(os.DirFS(dir))
		require.NoError(t, err)
		seen[score(t, m, "hola casa")] = true
	}
	assert.Equal(t, map[float64]bool{score(t, both[0], "hola casa"): true, score(t, both[1], "hola casa"): true}, seen)
}
