// Package export writes a model as an ONNX file, for any runtime. It needs neither Python nor cgo.
package export

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dialsieve/dialsieve/internal/atomicfile"
	"github.com/dialsieve/dialsieve/internal/onnx"
	"github.com/dialsieve/dialsieve/models"
)

// ONNX returns the model's network as an ONNX file. Its metadata has an entry for each field of
// the manifest, such as labels, calibration and tokenizer. Values that are not text are JSON.
func ONNX(model *models.Model) ([]byte, error) {
	graph, err := model.Graph()
	if err != nil {
		return nil, err
	}
	manifest, err := json.Marshal(model.Manifest())
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(manifest, &fields); err != nil {
		return nil, err
	}
	metadata := map[string]string{}
	for key, value := range fields {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		metadata[key] = text
	}
	return onnx.WithMetadata(graph.File, metadata), nil
}

// Save writes the ONNX file, and the vocabulary beside it: "x.onnx" gets "x.vocabulary.txt".
// It returns the vocabulary's path, or "" for a CDR model, which has none. Files that are there are replaced.
func Save(model *models.Model, path string) (vocabularyPath string, err error) {
	extension := filepath.Ext(path)
	if !strings.EqualFold(extension, ".onnx") {
		return "", fmt.Errorf("%q must end in .onnx", path)
	}
	file, err := ONNX(model)
	if err != nil {
		return "", err
	}
	if err := atomicfile.Write(path, file); err != nil {
		return "", err
	}
	if model.Vocabulary() == nil {
		return "", nil
	}
	vocabularyPath = strings.TrimSuffix(path, extension) + ".vocabulary.txt"
	return vocabularyPath, atomicfile.Write(vocabularyPath, []byte(model.Vocabulary().String()))
}
