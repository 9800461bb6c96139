//go:build unix

package atomicfile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPermissionsAreNeverWidened(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state")
	modeAfter := func(err error) fs.FileMode {
		require.NoError(t, err)
		info, err := os.Stat(path)
		require.NoError(t, err)
		return info.Mode().Perm()
	}
	assert.EqualValues(t, 0o600, modeAfter(StreamPrivate(path, func(io.Writer) error { return nil })))
	require.NoError(t, os.Chmod(path, 0o660))
	assert.EqualValues(t, 0o660, modeAfter(Write(path, nil)))
}

func TestOnlyOurOwnOldLeftoversAreRemoved(t *testing.T) {
	dir, old := t.TempDir(), time.Now().Add(-2*time.Hour)
	for name, at := range map[string]time.Time{"a.dialsieve-AAAAAAAA.tmp": old, "b.dialsieve-BBBBBBBB.tmp": time.Now(), "c.tmp": old} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		require.NoError(t, os.Chtimes(filepath.Join(dir, name), at, at))
	}
	require.NoError(t, Write(filepath.Join(dir, "d"), nil))
	names, err := fs.Glob(os.DirFS(dir), "*")
	require.NoError(t, err)
	assert.Equal(t, []string{"b.dialsieve-BBBBBBBB.tmp", "c.tmp", "d"}, names)
}
