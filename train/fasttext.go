package train

import (
	"github.com/dialsieve/dialsieve/internal/kernel"
)

// subwords makes skip-gram into fastText: a word's vector is its own part plus the mean of its buckets'.
//
// Words share buckets, so no two cores could update them at once. Skip-gram works on the
// sums for a round, and the changes are then shared out among the parts.
type subwords struct {
	table kernel.Matrix
	// buckets lists each word's.
	buckets [][]int32
	// before is the words' vectors at the start of the round, and changes the buckets' sums.
	before, changes kernel.Matrix
	counts          []float32
}

func newSubwords(table kernel.Matrix, data *corpus) *subwords {
	words := len(data.words)
	s := &subwords{
		table: table, before: kernel.NewMatrix(words, table.Cols),
		changes: kernel.NewMatrix(table.Rows, table.Cols), counts: make([]float32, table.Rows),
	}
	copy(s.before.Data, table.Data)
	for _, word := range data.words {
		s.buckets = append(s.buckets, data.vocabulary.AppendSubwords(nil, word))
	}
	return s
}

// shareOut gives a bucket half of its changed words' mean change, and so moves every word that has it.
func (s *subwords) shareOut() {
	for word, buckets := range s.buckets {
		change := s.before.Row(word)
		if kernel.AddScaled(change, s.table.Row(word), -1); kernel.Dot(change, change) == 0 {
			continue
		}
		for _, bucket := range buckets {
			kernel.AddScaled(s.changes.Row(int(bucket)), change, -0.5)
			s.counts[bucket]++
		}
		if len(buckets) > 0 {
			kernel.AddScaled(s.table.Row(word), change, 0.5)
		}
	}
	for bucket, count := range s.counts {
		if count > 0 {
			kernel.Scale(s.changes.Row(bucket), 1/count)
			kernel.Add(s.table.Row(bucket), s.changes.Row(bucket))
		}
	}
	for word, buckets := range s.buckets {
		for _, bucket := range buckets {
			kernel.AddScaled(s.table.Row(word), s.changes.Row(int(bucket)), 1/float32(len(buckets)))
		}
	}
	copy(s.before.Data, s.table.Data)
	clear(s.changes.Data)
	clear(s.counts)
}
