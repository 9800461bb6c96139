package train

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/textfile"
	"github.com/dialsieve/dialsieve/tokenize"
)

// published is the vectors that a file has for a vocabulary's ids.
type published struct {
	size    int
	vectors map[int32][]float32
}

// readVectors streams the text form of fastText, Word2Vec or GloVe. Of the spellings that give one token, the first stands.
func readVectors(path string, vocabulary *tokenize.Vocabulary, tokenizer tokenize.Tokenizer) (*published, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("the embeddings must be %s, %s or a file of vectors: %w", Word2Vec, FastText, err)
	}
	defer file.Close()
	p := &published{vectors: map[int32][]float32{}}
	var tokens tokenize.Tokens
	for row, err := range dataset.Read(file, path, dataset.Options{Format: dataset.Lines}) {
		if err != nil {
			return nil, fmt.Errorf("%s is not the text form of word vectors: %w", path, textfile.AskForUTF8(err))
		}
		word, numbers := cutWord(row.Text)
		if _, err := strconv.Atoi(word + strings.TrimSpace(numbers)); err == nil && p.size == 0 {
			continue // The header counts the words and their numbers.
		}
		id, known := vocabulary.ID(tokenize.Normalize(word))
		if !known {
			// A tokeniser may stem the word, or fold its script.
			tokens.Reset()
			if tokenizer.Tokenize(&tokens, word); tokens.Len() == 1 && tokens.At(0)[0] != '<' {
				id, known = vocabulary.ID(string(tokens.At(0)))
			}
		}
		if err := p.add(id, known, numbers); err != nil {
			if p.size == 0 {
				err = fmt.Errorf("%w; if it is a title, remove it", err)
			}
			return nil, fmt.Errorf("%s: line %d: %w", path, row.Line, err)
		}
	}
	if len(p.vectors) == 0 {
		return nil, fmt.Errorf("%s has none of the rows' words", path)
	}
	return p, nil
}

// cutWord splits at a space or tab only, since published words include other white space.
func cutWord(line string) (word, rest string) {
	if at := strings.IndexAny(line, " \t"); at >= 0 {
		return line[:at], line[at:]
	}
	return line, ""
}

func (p *published) add(id int32, wanted bool, numbers string) error {
	if wanted = wanted && p.vectors[id] == nil; !wanted && p.size > 0 {
		return nil
	}
	var vector []float32
	for field := range strings.FieldsSeq(numbers) {
		value, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Errorf("%.20q is not a number such as -0.25", field)
		}
		vector = append(vector, float32(value))
	}
	if len(vector) == 0 {
		return errors.New("there are no numbers after the word: spaces or tabs must separate them")
	}
	if p.size = cmp.Or(p.size, len(vector)); len(vector) != p.size {
		return fmt.Errorf("there are %d numbers, and the first word has %d", len(vector), p.size)
	}
	if wanted {
		p.vectors[id] = vector
	}
	return nil
}

// fill scales the vectors to the size that the next layer expects. Other rows keep their random start.
func (p *published) fill(table kernel.Matrix) {
	squares := 0.0
	for id := range table.Rows {
		vector := p.vectors[int32(id)]
		squares += float64(kernel.Dot(vector, vector))
	}
	for id, vector := range p.vectors {
		copy(table.Row(int(id)), vector)
		kernel.Scale(table.Row(int(id)), float32(vectorSpread/math.Sqrt(max(1e-12, squares/float64(len(p.vectors)*p.size)))))
	}
}
