package train

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dialsieve/dialsieve/internal/atomicfile"
)

// fingerprint leaves out the settings that can change without changing any epoch so far.
func (r *run) fingerprint() string {
	s := r.Settings
	s.Epochs, s.Patience, s.FalseAlarms, s.Review, s.AllowBlock = 0, 0, 0, 0, false
	hash := sha256.New()
	_, _ = fmt.Fprint(hash, s, r.data.vocabulary, r.data.training, r.data.validation) // A hash never fails.
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// saveCheckpoint writes the state as a gob, followed by its SHA-256.
func (r *run) saveCheckpoint() error {
	if r.Checkpoint == "" {
		return nil
	}
	var file bytes.Buffer
	if err := gob.NewEncoder(&file).Encode(r.state); err != nil {
		return err
	}
	sum := sha256.Sum256(file.Bytes())
	return atomicfile.Write(r.Checkpoint, append(file.Bytes(), sum[:]...))
}

func (r *run) resume() error {
	if r.Checkpoint == "" {
		return nil
	}
	r.Fingerprint = r.fingerprint()
	file, err := os.ReadFile(r.Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return os.MkdirAll(filepath.Dir(r.Checkpoint), 0o777)
	}
	if err != nil {
		return err
	}
	var saved state
	body := file[:max(0, len(file)-sha256.Size)]
	if sum := sha256.Sum256(body); !slices.Equal(sum[:], file[len(body):]) || gob.NewDecoder(bytes.NewReader(body)).Decode(&saved) != nil {
		return fmt.Errorf("checkpoint %s is damaged: delete it to start again", r.Checkpoint)
	}
	if saved.Fingerprint != r.Fingerprint {
		return fmt.Errorf("checkpoint %s is from other data or settings: repeat those to resume, or delete it to start again", r.Checkpoint)
	}
	r.state = saved
	return nil
}
