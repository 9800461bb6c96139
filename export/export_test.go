package export

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/onnx"
	"github.com/dialsieve/dialsieve/models"
)

func TestTheFileDescribesItselfAndTheVocabularyIsBesideIt(t *testing.T) {
	model, err := models.Open(os.DirFS("../models/ensms/bundle"))
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "en.onnx")
	vocabularyPath, err := Save(model, path)
	require.NoError(t, err)
	assert.Equal(t, "en.vocabulary.txt", filepath.Base(vocabularyPath))
	vocabulary, err := os.ReadFile(vocabularyPath)
	require.NoError(t, err)
	assert.Equal(t, model.Vocabulary().String(), string(vocabulary))

	file, err := os.ReadFile(path)
	require.NoError(t, err)
	metadata := onnx.Metadata(file)
	assert.Equal(t, "english", metadata["tokenizer"])
	assert.Equal(t, `["normal","promo","fraud"]`, metadata["labels"])
	var calibration models.Calibration
	require.NoError(t, json.Unmarshal([]byte(metadata["calibration"]), &calibration))
	assert.Equal(t, model.Manifest().Calibration, calibration)
	assert.True(t, string(file) == string(onnx.WithMetadata(file, metadata)), "entries are replaced, not repeated")

	_, err = Save(model, vocabularyPath)
	assert.ErrorContains(t, err, "must end in .onnx")
}
