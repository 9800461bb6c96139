// Package atomicfile replaces files so that a crash leaves the old one or the new one, whole.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// Write is os.WriteFile through a temporary file beside path.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream is Write for content that a function gives. If that fails, nothing is left.
func Stream(path string, write func(io.Writer) error) error { return replace(path, 0o666, write) }

// StreamPrivate is Stream for users' own data. A file that is new can be read only by its owner.
func StreamPrivate(path string, write func(io.Writer) error) error {
	return replace(path, 0o600, write)
}

// replace keeps the permissions of a file that is there.
func replace(path string, mode fs.FileMode, write func(io.Writer) error) error {
	old, statErr := os.Stat(path)
	if statErr == nil {
		mode = old.Mode().Perm()
	}
	removeLeftovers(filepath.Dir(path))
	temporary := path + ".dialsieve-" + rand.Text()[:8] + ".tmp"
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if statErr == nil {
		_ = file.Chmod(mode) // The umask may have narrowed it. Some file systems have no permissions.
	}
	if err = errors.Join(write(file), file.Sync(), file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temporary))
	}
	// Renames then reach the disk in order. Windows cannot do this, and journals them anyway.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

var temporaryName = regexp.MustCompile(`\.dialsieve-[A-Z2-7]{8}\.tmp$`)

// removeLeftovers clears up after processes that were killed, as far as it can.
func removeLeftovers(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !temporaryName.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
