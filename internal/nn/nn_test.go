package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/kernel"
)

const testTokens, testWidth = 40, 6

// testNetworks puts each layer behind an embedding, whose gradient checks the layer's input gradient.
func testNetworks() map[string]Layer {
	layers := map[string]Sequence{
		"embedding":            {},
		"dense":                {Dense("dense", testWidth, 5)},
		"conv width 1":         {Conv("conv", testWidth, 4, 1)},
		"conv width 3":         {Conv("conv", testWidth, 4, 3)},
		"conv width 4":         {Dropout(0.2), Conv("conv", testWidth, 4, 4)},
		"relu":                 {ReLU()},
		"pool 2":               {MaxPool(2)},
		"pool 3":               {MaxPool(3)},
		"dropout":              {Dropout(0.4)},
		"gru":                  {Recurrent{Cell: GRU, In: testWidth, Size: 5}.Named("gru")},
		"bigru":                {Recurrent{Cell: GRU, In: testWidth, Size: 17, Bidirectional: true}.Named("gru")},
		"bigru, last":          {Recurrent{Cell: GRU, In: testWidth, Size: 5, Bidirectional: true, Last: true}.Named("gru")},
		"tanh":                 {Tanh()},
		"spatial dropout":      {SpatialDropout(0.4)},
		"lstm":                 {Recurrent{Cell: LSTM, In: testWidth, Size: 5}.Named("lstm")},
		"bilstm, last":         {Recurrent{Cell: LSTM, In: testWidth, Size: 17, Bidirectional: true, Last: true}.Named("lstm")},
		"max over time":        {MaxOverTime()},
		"layer norm":           {LayerNorm("norm", testWidth, 1e-5)},
		"attention":            {Attention("attention", testWidth)},
		"self-attention":       {SelfAttention("attention", testWidth, 2)},
		"residual":             {Residual(Dense("dense", testWidth, testWidth), Dropout(0.2))},
		"summary added":        {Residual(Branches{Sequence{Conv("a", testWidth, 2, 2), Attention("b", 2)}, Sequence{Dense("c", testWidth, 4), Attention("d", 4)}})},
		"branches":             {Branches{Sequence{}, Recurrent{Cell: GRU, In: testWidth, Size: 3}.Named("gru"), Conv("conv", testWidth, 2, 5)}},
		"pool, then attention": {MaxPool(2), SelfAttention("self", testWidth, 3), Attention("attention", testWidth)},
		"sigmoid":              {Sigmoid()},
		"flattened":            {MaxOverTime(), Steps(3), Conv("conv", 2, 2, 3), Flatten()},
		"bag":                  {NewBag("bag", 4, 3, 2)},
		"gelu":                 {GELU()},
		"positions":            {Positions("positions", 7, testWidth)},
		"first step, cut up":   {FirstStep(), Steps(2), Attention("attention", testWidth/2)},
		"stack":                {Stack{Residual(SelfAttention("a", testWidth, 2), Dropout(0.3)), Residual(Dense("b", testWidth, testWidth), Dropout(0.3))}},
		"convolutions":         {Branches{Sequence{Conv("a", testWidth, 2, 2), Tanh()}, Sequence{Conv("b", testWidth, 3, 3)}}},
		"picked":               {Positions("positions", 9, testWidth), Conv("conv", testWidth, 2, 3)},
		"conv after gru":       {Recurrent{Cell: GRU, In: testWidth, Size: 5}.Named("gru"), Conv("conv", 5, 3, 3)},
	}
	networks := map[string]Layer{}
	for name, rest := range layers {
		network := append(Sequence{Embedding("embedding", testTokens, testWidth)}, rest...)
		if name == "picked" {
			network = append(Sequence{Pick{From: 4, To: 12, First: 30, Last: 31}}, network...)
		}
		if name == "bag" {
			network = rest
		}
		rng := rand.New(rand.NewPCG(1, 1))
		Randomize(network, rng)
		for _, w := range network.Params()[1:] {
			for i := range w.Data {
				w.Data[i] += 0.1 * float32(rng.NormFloat64())
			}
		}
		// Values that are well apart, and off zero, keep finite differences away from the kinks of ReLU and pooling.
		table := network.Params()[0].Data
		for i, rank := range rng.Perm(len(table)) {
			table[i] = (float32(rank) + 0.5 - float32(len(table)/2)) / 80
		}
		networks[name] = network
	}
	return networks
}

var (
	testBatch = [][]int32{{3, 9, 4}, {7}, {1, 2, 5, 6, 8, 3, 11}, {12, 39}, {0, 20, 21, 22}}
	testSeeds = []uint64{1, 2, 3, 4, 5}
)

// lossSlope makes the test loss: the sum of each output times a fixed factor.
func lossSlope(i int) float32 { return float32(math.Sin(float64(i))) }

func backward(network Layer, batch [][]int32, seeds []uint64, firstOutput int) (*Pass, int) {
	p := new(Pass)
	dy := p.Grad(p.Train(network, batch, seeds))
	for i := range dy.Data {
		dy.Data[i] = lossSlope(firstOutput + i)
	}
	p.Backward()
	return p, len(dy.Data)
}

func gradient(w *Param, passes ...*Pass) []float32 {
	grad := kernel.NewMatrix(w.Rows, w.Cols)
	for _, p := range passes {
		for first := 0; first < w.Rows; first += 4 {
			p.AddGradient(w, first, grad.RowRange(first, min(4, w.Rows-first)), make([]bool, 4))
		}
	}
	return grad.Data
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	const step = 4e-3
	for name, network := range testNetworks() {
		t.Run(name, func(t *testing.T) {
			var scratch Pass
			lossWith := func(w *float32, shift float32) (loss float64) {
				defer func(old float32) { *w = old }(*w)
				*w += shift
				for i, y := range scratch.Train(network, testBatch, testSeeds).Data {
					loss += float64(y) * float64(lossSlope(i))
				}
				return loss
			}
			p, _ := backward(network, testBatch, testSeeds, 0)
			for _, w := range slices.DeleteFunc(network.Params(), func(w *Param) bool { return w.Frozen }) {
				for i, got := range gradient(w, p) {
					want := (lossWith(&w.Data[i], step) - lossWith(&w.Data[i], -step)) / (2 * step)
					require.InDelta(t, want, got, 1e-3+2e-3*math.Abs(want), "%s[%d]", w.Name, i)
				}
			}
		})
	}
}

func TestGradientsDoNotDependOnHowABatchIsSplit(t *testing.T) {
	for name, network := range testNetworks() {
		whole, _ := backward(network, testBatch, testSeeds, 0)
		head, outputs := backward(network, testBatch[:2], testSeeds[:2], 0)
		tail, _ := backward(network, testBatch[2:], testSeeds[2:], outputs)
		for _, w := range network.Params() {
			assert.Equal(t, gradient(w, whole), gradient(w, head, tail), "%s: %s", name, w.Name)
		}
	}
}

func TestResultsDoNotDependOnNeighbours(t *testing.T) {
	for name, network := range testNetworks() {
		var p Pass
		var alone []float32
		for _, ids := range testBatch {
			alone = append(alone, p.Infer(network, [][]int32{ids}).Data...)
		}
		assert.Equal(t, alone, p.Infer(network, testBatch).Data, name)
	}
}

func TestOptimizeKeepsResultsAndAllocatesNothing(t *testing.T) {
	for name, network := range testNetworks() {
		var p Pass
		want, fast := slices.Clone(p.Infer(network, testBatch).Data), Optimize(network)
		assert.InDeltaSlice(t, want, p.Infer(fast, testBatch).Data, 1e-5, name)
		assert.Zero(t, testing.AllocsPerRun(10, func() { p.Infer(fast, testBatch) }), name)
	}
}

func TestConvolutionAndPoolingByHand(t *testing.T) {
	network := Sequence{Embedding("embedding", 4, 1), Conv("conv", 1, 1, 3)}
	for i, values := range [][]float32{{0, 1, 2, 3}, {100, 10, 1}, {0.5}} {
		network.Params()[i].Data = values
	}
	var p Pass
	batch := [][]int32{{1, 2, 3}, {2}}
	assert.Equal(t, []float32{12.5, 123.5, 230.5, 20.5}, p.Infer(network, batch).Data)
	assert.Equal(t, []float32{123.5, 230.5, 20.5}, p.Infer(append(network, MaxPool(2)), batch).Data)
}

func TestDropoutKeepsTheMean(t *testing.T) {
	network := Sequence{Embedding("embedding", 1, 20000), Dropout(0.25)}
	network.Params()[0].Data = slices.Repeat([]float32{1}, 20000)
	var sum, dropped float64
	for _, y := range new(Pass).Train(network, [][]int32{{0}}, []uint64{7}).Data {
		sum += float64(y)
		if y == 0 {
			dropped++
		}
	}
	assert.InDelta(t, 1, sum/20000, 0.02)
	assert.InDelta(t, 0.25, dropped/20000, 0.01)
}

func TestPickByHand(t *testing.T) {
	network := Sequence{Pick{From: 5, To: 7, First: 2, Last: 3}, Embedding("embedding", 4, 1)}
	network.Params()[0].Data = []float32{0, 1, 2, 3}
	var p Pass
	assert.Equal(t, []float32{2, 1, 0, 3, 2, 3}, p.Infer(network, [][]int32{{7, 6, 4, 5}, {0}}).Data)
	assert.Zero(t, slices.Max(slices.Concat(p.ids.blocks...)), "no id outlives the run")
}

func TestFrozenBlocksChangeNoGradientAboveThem(t *testing.T) {
	lower, upper := Dense("lower", testWidth, testWidth), Dense("upper", testWidth, testWidth)
	network := Sequence{Embedding("embedding", testTokens, testWidth), Stack{lower, upper}}
	Randomize(network, rand.New(rand.NewPCG(1, 1)))
	whole, _ := backward(network, testBatch, testSeeds, 0)
	lower.Params()[0].Frozen = true
	top, _ := backward(network, testBatch, testSeeds, 0)
	assert.Equal(t, gradient(upper.Params()[0], whole), gradient(upper.Params()[0], top))
	assert.Equal(t, make([]float32, testWidth*testWidth), gradient(lower.Params()[0], top))
}

func TestALargeDenseLayerGivesTheSameBitsWhenPacked(t *testing.T) {
	network := Sequence{Embedding("embedding", testTokens, 500), Dense("dense", 500, 450)}
	Randomize(network, rand.New(rand.NewPCG(1, 1)))
	for _, batch := range [][][]int32{testBatch, slices.Repeat(testBatch, 6)} {
		assert.Equal(t, new(Pass).Infer(network, batch).Data, new(Pass).Infer(Optimize(network), batch).Data)
	}
}

func TestAQuantizedNetworkIsCloseAndIgnoresNeighbours(t *testing.T) {
	network := Sequence{
		Embedding("embedding", testTokens, 100), Dense("dense", 100, 130), Conv("conv", 130, 70, 3),
		Recurrent{Cell: GRU, In: 70, Size: 120, Bidirectional: true}.Named("gru"), LayerNorm("norm", 240, 1e-5),
	}
	Randomize(network, rand.New(rand.NewPCG(1, 1)))
	want, quantized := new(Pass).Infer(network, testBatch).Data, Quantize(network)
	got := new(Pass).Infer(quantized, testBatch).Data
	assert.InDeltaSlice(t, want, got, 0.1)
	assert.Equal(t, kernel.HasBytes(), slices.ContainsFunc(quantized.(Sequence), func(l Layer) bool { d, ok := l.(*dense); return ok && d.bytes != nil }))
	assert.Equal(t, got[:3*240], new(Pass).Infer(quantized, testBatch[:1]).Data)
}
