package train

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/dialsieve/dialsieve/internal/bert"
	"github.com/dialsieve/dialsieve/tokenize/wordpiece"
)

// bertWindow holds the paper's 128 pieces and 256 characters.
const bertWindow = 384

// openBERT checks the checkpoint, and takes the settings that follow from it.
func (o *Options) openBERT() (err error) {
	switch {
	case !o.Architecture.HasBERT() && (o.BERT != "" || o.TunedLayers != 0):
		return fmt.Errorf("%s has no BERT: choose bert-charcnn", o.Architecture.Name)
	case !o.Architecture.HasBERT():
		return nil
	case o.BERT == "":
		return errors.New("bert-charcnn needs the folder of a pretrained BERT")
	case cmp.Or(o.Tokenizer, o.Embeddings) != "" || o.FreezeEmbeddings:
		return errors.New("BERT has its own tokenizer and embeddings")
	}
	if o.bert, err = bert.Open(o.BERT); err != nil {
		return err
	}
	if o.TunedLayers < 0 || o.TunedLayers > o.bert.Layers {
		return fmt.Errorf("%d layers are to be tuned, and this BERT has %d", o.TunedLayers, o.bert.Layers)
	}
	if o.Architecture.BERT, o.Tokenizer = o.bert.BERT, wordpiece.Cased; o.bert.Uncased {
		o.Tokenizer = wordpiece.Uncased
	}
	return nil
}

// addPieces puts BERT's vocabulary before that of the characters.
func (c *corpus) addPieces(o Options) (err error) {
	c.pretrained, c.hidden, c.reading.longestMessage = true, 0, c.reading.Window
	c.vocabulary, err = wordpiece.Join(o.bert.Vocabulary, c.vocabulary)
	return err
}
