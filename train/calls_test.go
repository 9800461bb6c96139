package train

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// calls are each a dozen of the fixture's rows of one label.
func calls(seed uint64, n int) []dataset.Row {
	rows := fixture.Rows(seed, 12*n, dataset.Normal, dataset.Fraud)
	for i := n; i < len(rows); i++ {
		rows[i%n].Text += ". " + rows[i].Text
	}
	return rows[:n]
}

func TestACallModelFindsFraudAmongOtherCallsOnAnyNumberOfCores(t *testing.T) {
	o := Options{Settings: Defaults(registry.Key{Language: "es", Modality: registry.Call})}
	o.Epochs, o.BatchSize, o.LearningRate, o.Buckets = 8, 8, 0.01, 64
	o.Architecture.Sizes = arch.Sizes{"embedding": 12, "filters": 8, "units": 4, "units2": 4, "dense": 8}
	result, err := Train(t.Context(), calls(1, 120), o)
	require.NoError(t, err)
	var only registry.Registry
	require.NoError(t, only.Add(result.Model))
	report, err := evaluate.Calls(t.Context(), detector.New(detector.WithRegistry(&only)), "", calls(2, 60))
	require.NoError(t, err)
	assert.Greater(t, float64(min(slices.Min(report.JoinedCaught[:]), report.EarlyAlerts)), 0.85)
	assert.Less(t, float64(report.JoinedFalseAlarms), 0.1)

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	again, err := Train(t.Context(), calls(1, 120), o)
	require.NoError(t, err)
	assert.Equal(t, result.Model.Manifest(), again.Model.Manifest())
}

func TestTranscribersMarksAreDropped(t *testing.T) {
	assert.Equal(t, "네 (2개) 님 银行 and/or 100 OK", strings.Join(strings.Fields(withoutAnnotation("o/ 네 b/ (2개)/(두 개) OOO님 某某XX银行 and/or 100 OK")), " "))
}

func TestRespeakingChangesOnlySpacingAndPunctuation(t *testing.T) {
	spacings := map[string]bool{}
	for seed := range uint64(40) {
		text := respeak("네, 계좌 번호를 불러 주세요. it's my card 1234!", rand.New(rand.NewPCG(seed, 0)))
		spacings[text] = true
		assert.Equal(t, "네계좌번호를불러주세요it'smycard", strings.ReplaceAll(text, " ", ""))
		assert.True(t, strings.HasSuffix(text, " it's my card"))
	}
	assert.Greater(t, len(spacings), 5)
}

func topics(seed uint64) []dataset.Row {
	rows := fixture.Rows(seed, 300, threeLabels...)
	for i := range rows {
		rows[i].Label = []string{"family", "shopping", "customs"}[i%3]
	}
	return rows
}

func TestAnyLabelsCanBeLearnedButNotRegistered(t *testing.T) {
	o := quick()
	o.Epochs, o.LearningRate, o.Validation = 12, 0.01, topics(2)[:90]
	result, err := Train(t.Context(), topics(1), o)
	require.NoError(t, err)
	assert.Equal(t, [2]int{300, 90}, [2]int{result.trainingRows, result.Validation.Rows})
	assert.Greater(t, float64(result.Validation.Accuracy), 0.9)
	assert.Regexp(t, `as customs +family +shopping +unknown +error +right`, result.Validation.String())
	assert.ErrorContains(t, new(registry.Registry).Add(result.Model), "tells fraud from normal")

	o.Validation = o.Validation[:2]
	_, err = Train(t.Context(), topics(1), o)
	assert.ErrorContains(t, err, "validation rows: none is labelled customs")
	o.Validation = []dataset.Row{{Label: "sport", Line: 4}}
	_, err = Train(t.Context(), topics(1), o)
	assert.ErrorContains(t, err, `validation rows: line 4: no training row has the label "sport"`)
}

func TestPublishedVectorsMayBeFrozenOrTuned(t *testing.T) {
	o := quick()
	o.Embeddings = filepath.Join(t.TempDir(), "es.vec")
	cena := func(content string) ([]float32, error) {
		require.NoError(t, os.WriteFile(o.Embeddings, []byte(content), 0o600))
		complete, err := o.complete()
		require.NoError(t, err)
		data, err := prepare(t.Context(), twoClasses, complete)
		require.NoError(t, err)
		vectors, err := complete.publishedVectors(data)
		if err != nil {
			return nil, err
		}
		network, err := complete.Architecture.Build(data.vocabulary.Len(), 2)
		require.NoError(t, err)
		nn.Randomize(network, rand.New(rand.NewPCG(1, 1)))
		require.NoError(t, newRun(network, data, complete).fit(t.Context(), vectors))
		id, _ := data.vocabulary.ID("cena")
		return network.Params()[0].Row(int(id)), nil
	}
	const vectors = "Cena 2 -2 2\r\ncena 9 9 9\r\nabsent 1 1 1\r\naduana -2 2 2 \r\n"
	want := []float32{vectorSpread, -vectorSpread, vectorSpread}
	for _, header := range []string{"", "\ufeff4 3\r\n"} {
		for _, o.FreezeEmbeddings = range []bool{true, false} {
			got, err := cena(header + vectors)
			require.NoError(t, err)
			assert.InDeltaSlice(t, want, got, 0.1)
			assert.Equal(t, o.FreezeEmbeddings, fmt.Sprintf("%.5f", got) == fmt.Sprintf("%.5f", want))
		}
	}
	for content, cause := range map[string]string{
		vectors + "abuela 1 2":     "line 5: there are 2 numbers",
		vectors + "abuela 1,5 2 3": `"1,5" is not a number`,
		"absent 1 2 3":             "none of the rows' words",
		"2 3\ncena \xff\x00\x80":   "not the text form",
	} {
		_, err := cena(content)
		assert.ErrorContains(t, err, cause)
	}
}

func TestARareWordLearnsFromTheSubwordsThatItShares(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	words := []string{"银行", "银卡", "银联", "餐馆", "餐厅", "餐费", "银票", "餐具"} // The last two are never seen.
	vocabulary, err := tokenize.NewVocabulary(words)
	require.NoError(t, err)
	data := &corpus{vocabulary: vocabulary.WithBuckets(500), words: append([]string{"<pad>", "<unk>"}, words...)}
	for i := range 3000 {
		var ids []int32
		for range 30 {
			ids = append(ids, int32(2+i%2*3+rng.IntN(3)))
		}
		data.training = append(data.training, example{ids: ids})
	}
	embedding, o := nn.Embedding("words", data.vocabulary.Len(), 16), quick()
	nn.Randomize(embedding, rng)
	table := embedding.Params()[0].Matrix
	o.Buckets = 500
	require.NoError(t, learnWordVectors(t.Context(), table, data, o))
	likeness := func(a, b int) float32 { return kernel.Dot(table.Row(2+a), table.Row(2+b)) }
	assert.Greater(t, likeness(6, 0), likeness(6, 3)+1)
	assert.Greater(t, likeness(7, 3), likeness(7, 0)+1)
}
