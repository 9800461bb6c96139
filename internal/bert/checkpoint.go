// Package bert reads a pretrained BERT from a Hugging Face folder.
package bert

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dialsieve/dialsieve/internal/tensorfile"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/tokenize"
	"github.com/dialsieve/dialsieve/tokenize/wordpiece"
)

// The files of a folder. Only TokenizerFile may be missing.
const (
	ConfigFile     = "config.json"
	TokenizerFile  = "tokenizer_config.json"
	VocabularyFile = "vocab.txt"
	WeightsFile    = "model.safetensors"
)

// Checkpoint is a folder whose files are known to fit each other. Its weights are not in memory.
type Checkpoint struct {
	config
	Vocabulary *tokenize.Vocabulary
	Uncased    bool
	dir        string
}

type config struct {
	arch.BERT
	Kind       string `json:"model_type"`
	Activation string `json:"hidden_act"`
	Placing    string `json:"position_embedding_type"`
	Decoder    bool   `json:"is_decoder"`
	Segments   int    `json:"type_vocab_size"`
}

type tokenizerConfig struct {
	Class        string `json:"tokenizer_class"`
	Lower        *bool  `json:"do_lower_case"`
	StripAccents *bool  `json:"strip_accents"`
	Ideographs   *bool  `json:"tokenize_chinese_chars"`
}

// Open checks a folder, and reads all but its weights.
func Open(dir string) (*Checkpoint, error) {
	c := &Checkpoint{dir: dir}
	for _, step := range []struct {
		file string
		read func() error
	}{
		{ConfigFile, c.readConfig}, {VocabularyFile, c.readVocabulary}, {TokenizerFile, c.readCasing},
		{WeightsFile, func() error { return c.withWeights(c.checkTensors) }},
	} {
		if err := step.read(); err != nil {
			if inPath := new(fs.PathError); errors.As(err, &inPath) {
				return nil, err
			}
			return nil, fmt.Errorf("%s: %w", filepath.Join(dir, step.file), err)
		}
	}
	return c, nil
}

func (c *Checkpoint) readText(name string) ([]byte, error) {
	const longest = 64 << 20
	path := filepath.Join(c.dir, name)
	if info, err := os.Stat(path); err == nil && info.Size() > longest {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", info.Size(), longest)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, err
}

func (c *Checkpoint) readConfig() error {
	data, err := c.readText(ConfigFile)
	if err != nil {
		return err
	}
	// What is left out has the transformers library's default.
	c.config = config{BERT: arch.BERT{Positions: 512, Epsilon: 1e-12}, Kind: "bert", Activation: "gelu", Placing: "absolute", Segments: 2}
	switch err := json.Unmarshal(data, &c.config); {
	case c.Kind != "bert":
		return fmt.Errorf("model_type is %.40q: only bert is supported", c.Kind)
	case err != nil:
		return err
	case c.Activation != "gelu":
		return fmt.Errorf("hidden_act is %.40q: only gelu is supported", c.Activation)
	case c.Placing != "absolute":
		return fmt.Errorf("position_embedding_type is %.40q: only absolute is supported", c.Placing)
	case c.Decoder:
		return errors.New("is_decoder is set: only an encoder is supported")
	case c.Segments < 1:
		return errors.New("type_vocab_size must be at least 1")
	}
	return c.Check()
}

func (c *Checkpoint) readVocabulary() error {
	data, err := c.readText(VocabularyFile)
	if err != nil {
		return err
	}
	if c.Vocabulary, err = tokenize.ParseVocabulary(strings.TrimRight(string(data), "\r\n")); err != nil {
		return err
	}
	if c.Vocabulary.Len() != c.Pieces {
		return fmt.Errorf("it has %d lines, and vocab_size in %s is %d", c.Vocabulary.Len(), ConfigFile, c.Pieces)
	}
	c.Start, _ = c.Vocabulary.ID(wordpiece.Start)
	c.End, _ = c.Vocabulary.ID(wordpiece.End)
	_, err = wordpiece.New(c.Vocabulary, false)
	return err
}

// readCasing takes a model for cased, where no file says, if it has a piece for a capital letter.
func (c *Checkpoint) readCasing() error {
	_, hasCapitals := c.Vocabulary.ID("A")
	c.Uncased = !hasCapitals
	data, err := c.readText(TokenizerFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var t tokenizerConfig
	if err = cmp.Or(err, json.Unmarshal(data, &t)); t.Lower != nil {
		c.Uncased = *t.Lower
	}
	switch {
	case err != nil:
		return err
	case !slices.Contains([]string{"", "BertTokenizer", "BertTokenizerFast"}, t.Class):
		return fmt.Errorf("tokenizer_class is %.40q: only BertTokenizer is supported", t.Class)
	case t.StripAccents != nil && *t.StripAccents != c.Uncased:
		return errors.New("strip_accents that differs from do_lower_case is not supported")
	case t.Ideographs != nil && !*t.Ideographs:
		return errors.New("tokenize_chinese_chars of false is not supported")
	}
	return nil
}

func (c *Checkpoint) withWeights(use func(weights) error) error {
	file, err := os.Open(filepath.Join(c.dir, WeightsFile))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	tensors, err := tensorfile.Open(file, info.Size())
	if err != nil {
		return err
	}
	return use(weights{tensors})
}
