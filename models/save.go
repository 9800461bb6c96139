package models

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"

	"github.com/dialsieve/dialsieve/internal/atomicfile"
)

// dataFile matches the names that Save gives to a bundle's data, and no others.
var dataFile = regexp.MustCompile(`^(vocabulary-[0-9a-f]{12}\.txt|weights-[0-9a-f]{12}\.(safetensors|onnx))$`)

// Save writes the bundle and its model card into dir, in place of any bundle there.
//
// Data files are named by their checksums and the manifest is replaced after them, so
// a crash leaves the old bundle or the new one, whole.
func (m *Model) Save(dir, card string) error {
	weights, extension, err := m.weightsFile()
	if err != nil {
		return err
	}
	type file struct {
		name string
		data []byte
	}
	s := stored{Format: Format, Manifest: m.manifest, Weights: nameFor("weights", extension, weights)}
	files := []file{{s.Weights.Name, weights}}
	if m.vocabulary != nil {
		vocabulary := []byte(m.vocabulary.String())
		s.Vocabulary = nameFor("vocabulary", ".txt", vocabulary)
		files = append(files, file{s.Vocabulary.Name, vocabulary})
	}
	manifest, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, f := range append(files, file{ManifestFile, append(manifest, '\n')}, file{CardFile, []byte(card)}) {
		if err := atomicfile.Write(filepath.Join(dir, f.name), f.data); err != nil {
			return err
		}
	}

	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); dataFile.MatchString(name) && name != s.Vocabulary.Name && name != s.Weights.Name {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return err
}

func (m *Model) weightsFile() (data []byte, extension string, err error) {
	if m.graph != nil {
		return m.graph.File, ".onnx", nil
	}
	data, err = encodeWeights(m.network.Params())
	return data, ".safetensors", err
}

func nameFor(stem, extension string, data []byte) storedFile {
	sum := checksum(data)
	return storedFile{Name: stem + "-" + sum[:12] + extension, SHA256: sum}
}
