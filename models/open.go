package models

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/dialsieve/dialsieve/tokenize"
)

// The files of a bundle whose names are fixed.
const (
	ManifestFile = "bundle.json"
	CardFile     = "MODEL_CARD.md"
)

// Errors from Open match these with errors.Is.
var (
	ErrDamaged = errors.New("damaged bundle")
	ErrNewer   = errors.New("bundle from a newer dialsieve")
)

const byteOrderMark = "\ufeff"

// stored is the content of ManifestFile.
type stored struct {
	Format int `json:"format"`
	Manifest
	Vocabulary storedFile `json:"vocabulary,omitzero"`
	Weights    storedFile `json:"weights"` // safetensors, or the ONNX file
}

type storedFile struct {
	Name string `json:"file"`
	// SHA256 may be left out of a manifest that is written by hand.
	SHA256 string `json:"sha256"`
}

func checksum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// read fills in a checksum that was left out.
func (f *storedFile) read(folder fs.FS) ([]byte, error) {
	if strings.ContainsAny(f.Name, `/\`) || !fs.ValidPath(f.Name) {
		return nil, fmt.Errorf("%q is not the name of a file in the bundle", f.Name)
	}
	data, err := fs.ReadFile(folder, f.Name)
	if err != nil {
		return nil, err
	}
	sum := checksum(data)
	if f.SHA256 != "" && !strings.EqualFold(sum, f.SHA256) {
		return nil, fmt.Errorf("%s does not match its checksum", f.Name)
	}
	f.SHA256 = sum
	return data, nil
}

// Open loads and checks the bundle at the root of a folder, such as os.DirFS(dir).
func Open(folder fs.FS) (*Model, error) {
	s, err := readManifest(folder)
	if err != nil {
		return nil, err
	}
	if _, err := tokenize.Lookup(s.Tokenizer); err != nil && s.Inputs == nil {
		return nil, err
	}
	m, err := s.load(folder)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	m.checksum = s.Weights.SHA256
	return m, nil
}

func readManifest(folder fs.FS) (stored, error) {
	var s stored
	data, err := fs.ReadFile(folder, ManifestFile)
	if err != nil {
		return s, fmt.Errorf("not a model bundle: %w", err)
	}
	// The format is read even where other fields have changed their types.
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	if err = json.Unmarshal(data, &s); err == nil {
		// A field that is not known is mostly a slip in typing, and could turn a threshold off.
		strict := json.NewDecoder(bytes.NewReader(data))
		strict.DisallowUnknownFields()
		err = strict.Decode(new(stored))
	}
	switch {
	case s.Format > Format:
		return s, fmt.Errorf("%w: it has format %d, and this one reads up to %d", ErrNewer, s.Format, Format)
	case s.Normalizer > tokenize.NormalizerVersion:
		return s, fmt.Errorf("%w: it needs normalizer %d, and this one has %d", ErrNewer, s.Normalizer, tokenize.NormalizerVersion)
	case err == nil && s.Format < 1:
		err = errors.New("it has no format version")
	case err == nil:
		if s.Calibration.Scale == 0 && s.Calibration.Bias == nil {
			s.Calibration = Uncalibrated(len(s.Labels))
		}
		err = s.Check()
	}
	if err != nil {
		return s, fmt.Errorf("%w: %s: %w", ErrDamaged, ManifestFile, err)
	}
	return s, nil
}

// loadVocabulary also returns how many ids or figures the network takes.
func (s *stored) loadVocabulary(folder fs.FS) (*tokenize.Vocabulary, int, error) {
	if s.Inputs != nil {
		return nil, s.Inputs.Len(), nil
	}
	lines, err := s.Vocabulary.read(folder)
	if err != nil {
		return nil, 0, err
	}
	vocabulary, err := tokenize.ParseVocabulary(strings.TrimPrefix(string(lines), byteOrderMark))
	if err != nil {
		return nil, 0, err
	}
	vocabulary = vocabulary.WithBuckets(s.Buckets)
	return vocabulary, vocabulary.Len(), nil
}

func (s *stored) load(folder fs.FS) (*Model, error) {
	vocabulary, inputs, err := s.loadVocabulary(folder)
	if err != nil {
		return nil, err
	}
	weights, err := s.Weights.read(folder)
	if err != nil {
		return nil, err
	}
	if s.ONNX != nil {
		return s.loadONNX(vocabulary, weights)
	}
	network, err := s.Architecture.Build(inputs, s.outputs())
	if err != nil {
		return nil, err
	}
	if err := decodeWeights(network.Params(), weights); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Weights.Name, err)
	}
	return New(s.Manifest, vocabulary, network)
}
