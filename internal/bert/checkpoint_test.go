package bert_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/bert"
	"github.com/dialsieve/dialsieve/internal/fixture"
)

func rewrite(t *testing.T, dir, name string, change func([]byte) []byte) {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), change(data), 0o600))
}

func replacing(old, with string) func([]byte) []byte {
	return func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(old), []byte(with)) }
}

func TestABadCheckpointIsRefusedWithTheCauseAndTakesNoMemory(t *testing.T) {
	for want, c := range map[string]struct {
		file   string
		change func([]byte) []byte
	}{
		"model.safetensors: it is truncated or damaged": {bert.WeightsFile, func(data []byte) []byte { return data[:len(data)-1] }},
		"is not a safetensors file":                     {bert.WeightsFile, func([]byte) []byte { return []byte("version https://git-lfs.github.com/spec/v1") }},
		"layer.1.output.dense.bias is missing":          {bert.WeightsFile, replacing("1.output.dense.bias", "1.output.dense.bibs")},
		"is I32":                                        {bert.WeightsFile, replacing(`"F32"`, `"I32"`)},
		"call for [74 4096]":                            {bert.ConfigFile, replacing(`"hidden_size": 16`, `"hidden_size": 4096`)},
		"more than the 1 layers":                        {bert.ConfigFile, replacing(`layers": 2`, `layers": 1`)},
		"num_hidden_layers is 2000000":                  {bert.ConfigFile, replacing(`layers": 2`, `layers": 2000000`)},
		"no multiple of the 3 heads":                    {bert.ConfigFile, replacing(`heads": 2`, `heads": 3`)},
		`"roberta": only bert`:                          {bert.ConfigFile, replacing(`"bert"`, `"roberta"`)},
		`"gelu_new": only gelu`:                         {bert.ConfigFile, replacing(`gelu`, `gelu_new`)},
		"config.json: unexpected end":                   {bert.ConfigFile, replacing(`}`, ``)},
		"vocab.txt: it has 73 lines":                    {bert.VocabularyFile, replacing("[MASK]\n", "")},
		"no [SEP]":                                      {bert.VocabularyFile, replacing("[SEP]", "</s>")},
		"only BertTokenizer":                            {bert.TokenizerFile, func([]byte) []byte { return []byte(`{"tokenizer_class": "BertJapaneseTokenizer"}`) }},
	} {
		dir := fixture.TinyBERT(t)
		rewrite(t, dir, c.file, c.change)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := bert.Open(dir)
		runtime.ReadMemStats(&after)
		assert.ErrorContains(t, err, want)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20), want)
	}
	_, err := bert.Open(t.TempDir())
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestFilesSavedOnWindowsReadTheSame(t *testing.T) {
	dir := fixture.TinyBERT(t)
	want, err := bert.Open(dir)
	require.NoError(t, err)
	for _, name := range []string{bert.ConfigFile, bert.VocabularyFile} {
		rewrite(t, dir, name, func(data []byte) []byte {
			return append([]byte("\ufeff"), replacing("\n", "\r\n")(append(data, '\n'))...)
		})
	}
	got, err := bert.Open(dir)
	require.NoError(t, err)
	assert.Equal(t, want.BERT, got.BERT)
	assert.Equal(t, want.Vocabulary.Tokens(), got.Vocabulary.Tokens())
	assert.False(t, got.Uncased)
}
