package worker

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

func TestOnlyAPartitionsOwnerCommitsItsCheckpoint(t *testing.T) {
	a := &assignment{GroupBalancer: kgo.CooperativeStickyBalancer(), topic: "records"}
	assign := func() {
		offsets := []kmsg.OffsetFetchResponseTopic{{Topic: "records", Partitions: []kmsg.OffsetFetchResponseTopicPartition{{Partition: 3, Offset: 7}}}}
		require.NoError(t, a.offsetsFetched(t.Context(), nil, &kmsg.OffsetFetchResponse{Topics: offsets}))
	}
	assign()
	moves := []move{{partition: a.current()[0], after: checkpoint{Zone: "state"}}}
	request := &kmsg.TxnOffsetCommitRequest{Generation: 1, MemberID: "member", Topics: []kmsg.TxnOffsetCommitRequestTopic{
		{Topic: "records", Partitions: []kmsg.TxnOffsetCommitRequestTopicPartition{{Partition: 3, Offset: 5}}},
		{Topic: "messages", Partitions: []kmsg.TxnOffsetCommitRequestTopicPartition{{Partition: 9, Offset: 1}}},
	}}
	require.NoError(t, a.checkpoint(request, moves))
	require.Len(t, request.Topics, 2)
	assert.Equal(t, "messages", request.Topics[0].Topic)
	offset := request.Topics[1].Partitions[0]
	assert.Regexp(t, `^3 7 .*"state"`, fmt.Sprint(offset.Partition, " ", offset.Offset, " ", *offset.Metadata))

	assert.ErrorIs(t, a.checkpoint(&kmsg.TxnOffsetCommitRequest{Generation: -1}, moves), errMoved)
	a.JoinGroupMetadata([]string{"records"}, map[string][]int32{"records": {3}}, 1)
	assert.NoError(t, a.checkpoint(request, moves))
	a.JoinGroupMetadata([]string{"records"}, nil, 2)
	assert.ErrorIs(t, a.checkpoint(request, nil), errMoved)
	assign()
	assert.ErrorIs(t, a.checkpoint(request, moves), errMoved, "another may have had it meanwhile")
}
