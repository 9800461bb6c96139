package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// largestBatch is the most that one of a producer's batches may inflate to. The client stops at a larger one, a giant.
const largestBatch = 64 << 20

// errGiant ends the session, so that the next one reads on from what was committed.
var errGiant = fmt.Errorf("a batch inflates to more than %d MiB", largestBatch>>20)

// giant is one that is next in its partition.
type giant struct {
	*kgo.ErrDecompressTooLarge
	topicID [16]byte
}

// giantsIn leaves out any that came behind records, since more of those may be unread. It comes first in the next session.
func giantsIn(fetches kgo.Fetches) (giants []giant) {
	fetches.EachTopic(func(topic kgo.FetchTopic) {
		for _, p := range topic.Partitions {
			if batch, ok := errors.AsType[*kgo.ErrDecompressTooLarge](p.Err); ok && len(p.Records) == 0 {
				giants = append(giants, giant{batch, topic.TopicID})
			}
		}
	})
	return giants
}

// standIn takes the place of the batch's last record, and becomes its dead letter.
func (g giant) standIn() *kgo.Record {
	return &kgo.Record{Topic: g.Topic, Partition: g.Partition, Offset: g.NextOffset - 1, Context: context.WithValue(context.Background(), giantKey{}, g)}
}

type giantKey struct{}

// giantError is nil unless the record stands in for one.
func giantError(in *kgo.Record) error {
	if in.Value == nil && in.Context != nil {
		if g, ok := in.Context.Value(giantKey{}).(giant); ok {
			return fmt.Errorf("offsets %d to %d were passed over: %w", g.Offset, in.Offset, errGiant)
		}
	}
	return nil
}

// passOver commits the offset after it.
func (g giant) passOver(request *kmsg.TxnOffsetCommitRequest) {
	at := slices.IndexFunc(request.Topics, func(t kmsg.TxnOffsetCommitRequestTopic) bool { return t.Topic == g.Topic })
	if at < 0 {
		request.Topics = append(request.Topics, kmsg.TxnOffsetCommitRequestTopic{Topic: g.Topic, TopicID: g.topicID})
		at = len(request.Topics) - 1
	}
	offset, topic := kmsg.NewTxnOffsetCommitRequestTopicPartition(), &request.Topics[at]
	offset.Partition, offset.Offset = g.Partition, g.NextOffset
	topic.Partitions = append(slices.DeleteFunc(topic.Partitions, func(p kmsg.TxnOffsetCommitRequestTopicPartition) bool { return p.Partition == g.Partition }), offset)
}
