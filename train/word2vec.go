package train

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

const (
	contextReach  = 5
	negatives     = 5
	startRate     = 0.05
	frequentShare = 1e-3
	// Tokens fall into wordParts parts by id. Blocks of pairs that share neither their words'
	// part nor their contexts' touch different vectors, so they run at once without locks,
	// and to the same result on any number of cores.
	wordParts      = 8
	pairsInARound  = 1 << 16
	noiseTableSize = 1 << 14
	// vectorSpread is the size of an embedding's elements that the next layer's starting weights expect.
	vectorSpread = 0.2
)

type pair struct{ word, context int32 }

// skipGram is Word2Vec's skip-gram model with negative sampling.
type skipGram struct {
	words, contexts kernel.Matrix
	// keep is the chance that a token is not skipped for being frequent.
	keep []float64
	// noise lists each part's ids, as often as they should be drawn as negatives.
	noise   [wordParts][]int32
	blocks  [wordParts][wordParts][]pair
	pending int
	tokens  float64
}

// learnWordVectors gives an embedding its starting values.
func learnWordVectors(ctx context.Context, table kernel.Matrix, data *corpus, o Options) error {
	examples := data.training
	m := newSkipGram(table, examples)
	var parts *subwords
	if o.Buckets > 0 {
		parts = newSubwords(table, data)
	}
	rng := rand.New(rand.NewPCG(o.Seed, streamWordVectors))
	// A small corpus is read more often, up to about three million tokens in all.
	// Calls have few labels for their many words, so they lean more on the vectors, and get ten times that.
	epochs := min(30, max(5, int(3e6/max(1, m.tokens))))
	if data.reading.Attends() {
		epochs = min(15, max(5, int(3e7/max(1, m.tokens))))
	}
	progress := Progress{Stage: "word vectors", Total: epochs * len(examples)}
	var kept []int32
	for range epochs {
		for _, i := range rng.Perm(len(examples)) {
			kept = kept[:0]
			for _, id := range examples[i].ids {
				if rng.Float64() < m.keep[id] {
					kept = append(kept, id)
				}
			}
			m.addPairs(kept, rng)
			if progress.Done++; m.pending < pairsInARound && progress.Done < progress.Total {
				continue
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			m.learn(startRate*max(0.05, 1-float32(progress.Done)/float32(progress.Total)), rng.Uint64())
			if parts != nil {
				parts.shareOut()
			}
			o.report(progress)
		}
	}
	standardize(table)
	return nil
}

func newSkipGram(table kernel.Matrix, examples []example) *skipGram {
	m := &skipGram{words: table, contexts: kernel.NewMatrix(table.Rows, table.Cols), keep: make([]float64, table.Rows)}
	counts := make([]float64, table.Rows)
	for _, e := range examples {
		for _, id := range e.ids {
			counts[id]++
		}
		m.tokens += float64(len(e.ids))
	}
	var noiseTotals [wordParts]float64
	for id, count := range counts {
		rarity := frequentShare * m.tokens / count
		m.keep[id] = math.Sqrt(rarity) + rarity
		noiseTotals[id%wordParts] += math.Pow(count, 0.75)
	}
	for id, count := range counts {
		if part := id % wordParts; count > 0 {
			for range int(math.Ceil(noiseTableSize * math.Pow(count, 0.75) / noiseTotals[part])) {
				m.noise[part] = append(m.noise[part], int32(id))
			}
		}
	}
	return m
}

func (m *skipGram) addPairs(ids []int32, rng *rand.Rand) {
	for i, word := range ids {
		reach := 1 + rng.IntN(contextReach)
		for j := max(0, i-reach); j < min(len(ids), i+reach+1); j++ {
			if j != i {
				block := &m.blocks[word%wordParts][ids[j]%wordParts]
				*block = append(*block, pair{word, ids[j]})
				m.pending++
			}
		}
	}
}

func (m *skipGram) learn(rate float32, seed uint64) {
	for shift := range wordParts {
		parallel.For(wordParts, func(part int) {
			contextPart := (part + shift) % wordParts
			block, noise := &m.blocks[part][contextPart], m.noise[contextPart]
			rng := rand.New(rand.NewPCG(seed, uint64(shift*wordParts+part)))
			steps, before := make([]float32, 1+negatives), make([]float32, m.words.Cols)
			for _, p := range *block {
				contexts := [1 + negatives]int32{p.context}
				for i := range negatives {
					contexts[1+i] = noise[rng.IntN(len(noise))]
				}
				m.learnPair(m.words.Row(int(p.word)), &contexts, rate, steps, before)
			}
			*block = (*block)[:0]
		})
	}
	m.pending = 0
}

// learnPair draws a word towards its first context and away from the others. steps and before are scratch space.
func (m *skipGram) learnPair(word []float32, contexts *[1 + negatives]int32, rate float32, steps, before []float32) {
	for i, id := range contexts {
		steps[i] = kernel.Dot(word, m.contexts.Row(int(id)))
	}
	kernel.Sigmoid(steps, steps)
	steps[0]--
	copy(before, word)
	for i, id := range contexts {
		if i == 0 || id != contexts[0] {
			context := m.contexts.Row(int(id))
			kernel.AddScaled(word, context, -rate*steps[i])
			kernel.AddScaled(context, before, -rate*steps[i])
		}
	}
}

// standardize removes what all vectors share, and scales them.
func standardize(table kernel.Matrix) {
	mean := make([]float32, table.Cols)
	for row := range table.Rows {
		kernel.AddScaled(mean, table.Row(row), 1/float32(table.Rows))
	}
	for row := range table.Rows {
		kernel.AddScaled(table.Row(row), mean, -1)
	}
	kernel.Scale(table.Data, float32(vectorSpread/math.Sqrt(float64(kernel.Dot(table.Data, table.Data))/float64(len(table.Data)))))
}
