package worker

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// assignment is the partitions of call records that a session owns.
//
// It is a balancer only to learn what the session still owns each time that it joins the group, which is before it
// can commit under the next generation. The callback for revoking would not do: a transacting client leaves some out.
type assignment struct {
	kgo.GroupBalancer
	topic      string
	mutex      sync.Mutex
	partitions map[int32]*partition
}

// JoinGroupMetadata implements [kgo.GroupBalancer].
func (a *assignment) JoinGroupMetadata(topics []string, owned map[string][]int32, generation int32) []byte {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	maps.DeleteFunc(a.partitions, func(number int32, _ *partition) bool { return !slices.Contains(owned[a.topic], number) })
	return a.GroupBalancer.JoinGroupMetadata(topics, owned, generation)
}

// offsetsFetched is told of partitions that are new to the session, once no transaction on them is open.
func (a *assignment) offsetsFetched(_ context.Context, _ *kgo.Client, offsets *kmsg.OffsetFetchResponse) error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.partitions == nil {
		a.partitions = map[int32]*partition{}
	}
	for _, topic := range offsets.Topics {
		for _, p := range topic.Partitions {
			if topic.Topic != a.topic || p.ErrorCode != 0 {
				continue
			}
			fresh := &partition{number: p.Partition, next: max(0, p.Offset)}
			if a.partitions[p.Partition] = fresh; p.Metadata != nil {
				fresh.stored = *p.Metadata
			}
		}
	}
	return nil
}

func (a *assignment) current() []*partition {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return slices.Collect(maps.Values(a.partitions))
}

var errMoved = errors.New("a partition has moved")

// checkpoint puts the moves' offsets in place of those that were polled, or refuses the transaction.
func (a *assignment) checkpoint(request *kmsg.TxnOffsetCommitRequest, moves []move) error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if request.Generation < 0 || request.MemberID == "" {
		return errMoved // Kafka would take it as from outside the group, and not check it.
	}
	own := kmsg.NewTxnOffsetCommitRequestTopic()
	if at := slices.IndexFunc(request.Topics, func(t kmsg.TxnOffsetCommitRequestTopic) bool { return t.Topic == a.topic }); at >= 0 {
		own = request.Topics[at]
		request.Topics = slices.Delete(request.Topics, at, at+1)
	}
	for _, polled := range own.Partitions {
		if a.partitions[polled.Partition] == nil {
			return errMoved
		}
	}
	own.Topic, own.Partitions = a.topic, nil
	for _, m := range moves {
		if a.partitions[m.number] != m.partition {
			return errMoved
		}
		offset := kmsg.NewTxnOffsetCommitRequestTopicPartition()
		offset.Partition, offset.Offset, offset.Metadata = m.number, m.next, new(m.after.String())
		own.TopicID, own.Partitions = m.topicID, append(own.Partitions, offset)
	}
	if len(moves) > 0 {
		request.Topics = append(request.Topics, own)
	}
	return nil
}
