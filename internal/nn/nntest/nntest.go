// Package nntest times networks.
package nntest

import (
	"math/rand/v2"
	"testing"

	"github.com/dialsieve/dialsieve/internal/nn"
)

// Tokens is the least that a network's vocabulary must have.
const Tokens = 8000

// Time reports the time for one input of random ids, alone and in a batch, in float32 and in 8 bits.
func Time(b *testing.B, network nn.Layer, length int) {
	rng, batch := rand.New(rand.NewPCG(1, 1)), make([][]int32, 16)
	for i := range length * len(batch) {
		batch[i%len(batch)] = append(batch[i%len(batch)], rng.Int32N(Tokens))
	}
	for precision, fast := range map[string]nn.Layer{"float32": nn.Optimize(network), "int8": nn.Quantize(network)} {
		for how, inputs := range map[string][][]int32{"one": batch[:1], "batched": batch} {
			b.Run(precision+"/"+how, func(b *testing.B) {
				var p nn.Pass
				p.Infer(fast, inputs) // The scratch space grows to its size.
				for b.Loop() {
					p.Infer(fast, inputs)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(inputs)), "ns/op")
			})
		}
	}
}
