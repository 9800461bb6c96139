// Package kernel holds the float32 vector and matrix routines under every network.
//
// Each routine has a plain Go form and, on amd64, AVX2 and AVX-512 forms, of which
// the fastest that the processor has is chosen at start-up. On arm64 most have a NEON
// form. All of them panic when lengths do not match, before any assembly runs.
package kernel

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg kernel

// set is every kernel for one instruction set.
type set struct {
	name string
	// lanes is the number of floats in a vector, and tiles[r-1][v-1] multiplies
	// r rows by v vectors. The plain set has neither.
	lanes int
	tiles [tileRows][]tileFunc
	// Only the amd64 sets have halfTiles and transpose.
	halfTiles []halfTileFunc
	// transpose turns a run of 8 x 8 blocks along src's rows.
	transpose func(dst *float32, dstRow int, src *float32, srcRow, blocks int)

	addScaled   func(y, x []float32, a float32)
	scale       func(y []float32, a float32)
	addProduct  func(y, a, b []float32)
	maximum     func(y, a, b []float32)
	dot         func(a, b []float32) float32
	adam        func(w, g, m, v []float32, rate, beta1, beta2, epsilon, keep float32)
	relu        func(y, x []float32)
	reluGrad    func(dx, dy, y []float32)
	sigmoid     func(y, x []float32)
	sigmoidGrad func(dx, dy, y []float32)
	tanh        func(y, x []float32)
	tanhGrad    func(dx, dy, y []float32)
	gelu        func(y, x []float32)
	geluGrad    func(dx, dy, x []float32)
	exp         func(y []float32, shift float32)
	lstm        func(h, c, x, u []float32)
	lstmGrad    func(dh, dc, dx, c, x, u []float32)
	gru         func(h, x, u []float32)
	gruGrad     func(dh, dx, du, h, x, u []float32)

	// Only AVX-512 has these, for [Bytes]. byteTiles[r-1] multiplies r rows by a whole panel.
	byteTiles []tileFunc
	spread    func(x []float32, low, high *[16]float32)
	toBytes   func(x []float32, y *float32, scale, zero float32)
	fromSums  func(y, totals, scales, bias []float32, zero, scale float32)
}

var setGo = set{
	name:        "Go",
	addScaled:   addScaledGo,
	scale:       scaleGo,
	addProduct:  addProductGo,
	maximum:     maximumGo,
	dot:         dotGo,
	adam:        adamGo,
	relu:        reluGo,
	reluGrad:    reluGradGo,
	sigmoid:     sigmoidGo,
	sigmoidGrad: sigmoidGradGo,
	tanh:        tanhGo,
	tanhGrad:    tanhGradGo,
	gelu:        geluGo,
	geluGrad:    geluGradGo,
	exp:         expGo,
	lstm:        lstmGo,
	lstmGrad:    lstmGradGo,
	gru:         gruGo,
	gruGrad:     gruGradGo,
}

var active = append(accelerated(), &setGo)[0]

// Name tells which kernels are in use: AVX512, AVX2, NEON or Go.
func Name() string { return active.name }

func mustFit(ok bool) {
	if !ok {
		panic("kernel: sizes do not match")
	}
}
