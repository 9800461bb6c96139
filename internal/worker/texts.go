package worker

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

// longestKey limits a key and an id, which every verdict repeats.
const longestKey = 1024

// decode fills in an object, of which id is a part. Its errors quote no more than a character of the record.
func decode[T any](in *kgo.Record, object *T, id *json.RawMessage) error {
	value := bytes.TrimSpace(bytes.TrimPrefix(in.Value, []byte("\ufeff")))
	switch {
	case giantError(in) != nil:
		return giantError(in)
	case len(in.Key) > longestKey:
		return fmt.Errorf("the key has more than %d bytes", longestKey)
	case !bytes.HasPrefix(value, []byte("{")):
		return errors.New("the value is not a JSON object")
	case !utf8.Valid(value):
		return errors.New("the value is not UTF-8")
	}
	var mistyped *json.UnmarshalTypeError
	switch err := json.Unmarshal(value, object); {
	case errors.As(err, &mistyped):
		return fmt.Errorf("%q has the wrong type", mistyped.Field)
	case err != nil:
		return fmt.Errorf("the value is not one whole JSON object: %w", err)
	case string(*id) == "null":
		*id = nil
	case len(*id) > longestKey || (*id != nil && !bytes.ContainsAny((*id)[:1], `"-0123456789`)):
		return fmt.Errorf(`"id" must be a string or number, of at most %d bytes`, longestKey)
	}
	return nil
}

// text is a message or a transcript, as its topic has it.
type text struct {
	ID         json.RawMessage `json:"id"`
	Text       *string         `json:"text"`
	Transcript *string         `json:"transcript"`
	Language   string          `json:"language"`
}

func (t *text) parse(in *kgo.Record, isCall bool) (detector.Input, error) {
	err := decode(in, t, &t.ID)
	switch spoken := cmp.Or(t.Transcript, t.Text); {
	case err != nil:
		return nil, err
	case isCall && spoken != nil:
		return detector.Call{Transcript: *spoken, Language: t.Language}, nil
	case t.Text != nil:
		return detector.SMS{Text: *t.Text, Language: t.Language}, nil
	}
	return nil, errors.New(`it has no "text"`)
}

// judgeTexts returns a verdict or a dead letter for each message and transcript, in order.
func (w *worker) judgeTexts(ctx context.Context, records []*kgo.Record) []output {
	records = slices.DeleteFunc(slices.Clone(records), func(in *kgo.Record) bool { return in.Topic == w.Topics.Records || in.Attrs.IsControl() })
	texts, inputs, malformed := make([]text, len(records)), make([]detector.Input, len(records)), make([]error, len(records))
	parallel.For(len(records), func(i int) {
		inputs[i], malformed[i] = texts[i].parse(records[i], records[i].Topic == w.Topics.Transcripts)
	})
	outcomes, outputs := w.Detector.DetectAll(ctx, inputs), make([]output, len(records))
	parallel.For(len(records), func(i int) {
		in, kind := records[i], messageKind
		if in.Topic == w.Topics.Transcripts {
			kind = transcriptKind
		}
		if err := cmp.Or(malformed[i], outcomes[i].Err); err != nil {
			outputs[i] = w.deadLetter(in, err)
		} else {
			outputs[i] = w.verdict(in.Key, &verdict{Kind: kind, ID: texts[i].ID, Input: placeOf(in), Result: outcomes[i].Result})
		}
	})
	return outputs
}
