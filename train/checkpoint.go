package train

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dialsieve/dialsieve/internal/atomicfile"
)

// fingerprint leaves out the settings that can change without changing any epoch so far.
func (r *run) fingerprint() string {
	s := r.Settings
	s.Epochs, s.Patience, s.FalseAlarms, s.Review, s.Block, s.PromoWeight, s.AllowBlock = 0, 0, 0, 0, 0, 0, false
	hash := sha256.New()
	_, _ = fmt.Fprint(hash, s, r.data.vocabulary, r.data.training, r.data.validation) // A hash never fails.
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// eachPart visits all of the state's floats, in parts that are quick to copy.
func (s *state) eachPart(visit func(part []float32) error) error {
	for _, values := range slices.Concat(s.weights, s.first, s.second, s.average, s.best) {
		for part := range slices.Chunk(values, 1<<16) {
			if err := visit(part); err != nil {
				return err
			}
		}
	}
	return nil
}

// saveCheckpoint writes the history as a gob, then the floats, then the SHA-256 of both.
func (r *run) saveCheckpoint() error {
	if r.Checkpoint == "" {
		return nil
	}
	return atomicfile.Stream(r.Checkpoint, func(file io.Writer) error {
		hash := sha256.New()
		both := io.MultiWriter(file, hash)
		if err := gob.NewEncoder(both).Encode(r.history); err != nil {
			return err
		}
		if err := r.eachPart(func(part []float32) error { return binary.Write(both, binary.LittleEndian, part) }); err != nil {
			return err
		}
		_, err := file.Write(hash.Sum(nil))
		return err
	})
}

func (r *run) resume() error {
	if r.Checkpoint == "" {
		return nil
	}
	fingerprint := r.fingerprint()
	r.Fingerprint = fingerprint
	file, err := os.Open(r.Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return os.MkdirAll(filepath.Dir(r.Checkpoint), 0o777)
	}
	if err != nil {
		return err
	}
	defer file.Close()
	body, whole := checked(file)
	if !whole || gob.NewDecoder(body).Decode(&r.history) != nil || len(r.TrainingLosses) != len(r.Losses) {
		return fmt.Errorf("checkpoint %s is damaged: delete it to start again", r.Checkpoint)
	}
	if r.Fingerprint != fingerprint {
		return fmt.Errorf("checkpoint %s is from other data or settings: repeat those to resume, or delete it to start again", r.Checkpoint)
	}
	return r.eachPart(func(part []float32) error { return binary.Read(body, binary.LittleEndian, part) })
}

// checked returns what comes before a file's SHA-256, and whether it matches. Gob reads no further than it must from a bufio.Reader.
func checked(file *os.File) (body *bufio.Reader, whole bool) {
	size, err := file.Seek(-sha256.Size, io.SeekEnd)
	if err != nil {
		return nil, false
	}
	want, _ := io.ReadAll(file)
	hash := sha256.New()
	_, err = io.Copy(hash, io.NewSectionReader(file, 0, size))
	return bufio.NewReader(io.NewSectionReader(file, 0, size)), err == nil && slices.Equal(want, hash.Sum(nil))
}
