//go:build cgo

package session

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	ort "github.com/yalue/onnxruntime_go"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/export"
	"github.com/dialsieve/dialsieve/tokenize"
)

// shareOut makes b.N calls from 64 goroutines.
func shareOut(b *testing.B, call func(i int) error) {
	var next atomic.Int64
	var callers sync.WaitGroup
	b.ResetTimer()
	for range 64 {
		callers.Go(func() {
			for i := int(next.Add(1)); i <= b.N; i = int(next.Add(1)) {
				if err := call(i); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	callers.Wait()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "texts/s")
}

// BenchmarkCallers compares the pool with the same file run one input at a time through the
// binding, by all the callers on one shared session. Both start from raw text.
func BenchmarkCallers(b *testing.B) {
	texts, model := englishTexts(b), englishModel(b)
	b.Run("pool", func(b *testing.B) {
		pool := realPool(b, Options{})
		d := detector.New(detector.WithEngine(pool))
		require.NoError(b, d.Warm(b.Context()))
		shareOut(b, func(i int) error {
			_, err := d.DetectSMS(b.Context(), detector.SMS{Text: texts[i%len(texts)]})
			return err
		})
		b.ReportMetric(float64(pool.Stats().Windows)/float64(pool.Stats().Batches), "windows/batch")
	})
	b.Run("binding", func(b *testing.B) {
		realPool(b, Options{}) // It loads the library.
		file, err := export.ONNX(model)
		require.NoError(b, err)
		options, err := ort.NewSessionOptions()
		require.NoError(b, err)
		require.NoError(b, options.SetIntraOpNumThreads(1))
		s, err := ort.NewDynamicAdvancedSessionWithONNXData(file, []string{"ids", "lengths"}, []string{"logits"}, options)
		require.NoError(b, err)
		shareOut(b, func(i int) error {
			var tokens tokenize.Tokens
			tokenize.English.Tokenize(&tokens, texts[i%len(texts)])
			return runAlone(s, model.Vocabulary().AppendIDs(nil, &tokens))
		})
		require.NoError(b, s.Destroy())
		require.NoError(b, options.Destroy())
	})
}

func runAlone(s *ort.DynamicAdvancedSession, ids []int32) error {
	if len(ids) == 0 {
		return nil
	}
	wide := make([]int64, len(ids))
	for i, id := range ids {
		wide[i] = int64(id)
	}
	input, _ := ort.NewTensor(ort.NewShape(1, int64(len(ids))), wide)
	lengths, _ := ort.NewTensor(ort.NewShape(1), []int64{int64(len(ids))})
	logits, _ := ort.NewEmptyTensor[float32](ort.NewShape(1, 3))
	err := s.Run([]ort.Value{input, lengths}, []ort.Value{logits})
	_, _, _ = input.Destroy(), lengths.Destroy(), logits.Destroy()
	return err
}
