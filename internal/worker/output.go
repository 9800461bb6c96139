package worker

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
)

// smallestOutput is a size of batch that any verdict fits in, and any dead letter without its value.
const smallestOutput = 8 * longestKey

type kind string

const (
	messageKind    kind = "message"
	transcriptKind kind = "transcript"
	alertKind      kind = "alert"
	dayKind        kind = "day"
)

// verdict is a value of the verdicts' topic.
type verdict struct {
	Kind  kind            `json:"kind"`
	ID    json.RawMessage `json:"id,omitempty"`
	Input place           `json:"input,omitzero"`
	detector.Result
	Day     string            `json:"day,omitempty"`
	Profile *features.Profile `json:"profile,omitempty"`
}

type place struct {
	Topic     string `json:"topic"`
	Partition int32  `json:"partition"`
	Offset    int64  `json:"offset"`
}

func placeOf(in *kgo.Record) place { return place{in.Topic, in.Partition, in.Offset} }

// output is a verdict or a dead letter. It may be sent again after an abort.
type output struct {
	topic      string
	key, value []byte
	headers    []kgo.RecordHeader
	tally      tally
}

// tally is what an output is counted under. A dead letter has only the topic that it came from.
type tally struct {
	kind        kind
	model, from string
	label       detector.Label
	action      detector.Action
}

func (o *output) record() *kgo.Record {
	return &kgo.Record{Topic: o.topic, Key: o.key, Value: o.value, Headers: o.headers}
}

func (w *worker) verdict(key []byte, v *verdict) output {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // That could make an id six times as long.
	_ = encoder.Encode(v)        // The id has been parsed, and a Detector's figures are finite.
	value := bytes.TrimSpace(encoded.Bytes())
	return output{topic: w.Topics.Verdicts, key: key, value: value, tally: tally{kind: v.Kind, model: v.Model, label: v.Label, action: v.Action}}
}

// deadLetter is the record as it came, with headers for the cause and its place. One that would not fit has those alone.
func (w *worker) deadLetter(in *kgo.Record, cause error) output {
	header := func(name, value string) kgo.RecordHeader {
		return kgo.RecordHeader{Key: "dialsieve-" + name, Value: []byte(value)}
	}
	ours := []kgo.RecordHeader{
		header("error", fmt.Sprintf("%.300s", cause)), header("topic", in.Topic),
		header("partition", strconv.Itoa(int(in.Partition))), header("offset", strconv.FormatInt(in.Offset, 10)),
	}
	o := output{topic: w.Topics.DeadLetters, key: in.Key, value: in.Value, headers: slices.Concat(in.Headers, ours), tally: tally{from: in.Topic}}
	const framing, headerFraming = 512, 10
	size := framing + len(o.key) + len(o.value)
	for _, h := range o.headers {
		size += headerFraming + len(h.Key) + len(h.Value)
	}
	if size > w.largestOutput || errors.Is(cause, errGiant) {
		o.key, o.value, o.headers = o.key[:min(len(o.key), longestKey)], nil, slices.Concat(ours, []kgo.RecordHeader{header("omitted", "true")})
	}
	return o
}
