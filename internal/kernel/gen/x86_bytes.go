package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// byteKernels are for AVX-512 with VNNI.
func (s *isa) byteKernels() {
	const panelVectors = 4
	// Each lane of A and B has four bytes, and the sums are int32.
	fourBytes := s.floats()
	fourBytes.suffix, fourBytes.multiplyAdd = "Bytes", func(sum, a, b vec) { VPDPBUSD(b, a, sum) }
	s.fields.WriteString("byteTiles: []tileFunc{")
	for rows := range s.tileVectors {
		s.fields.WriteString(s.tile(rows+1, panelVectors, fourBytes) + ",")
	}
	s.fields.WriteString("},\n")

	l := s.begin("spread", "func(x []float32, low, high *[16]float32)", "x")
	low, high := l.constant(0), l.constant(0)
	l.each(func() {
		x := l.get("x")
		VMINPS(x, low, low)
		VMAXPS(x, high, high)
	})
	l.store(low, address{base: s.parameter("low")}, nil)
	l.store(high, address{base: s.parameter("high")}, nil)
	l.end()

	l = s.begin("toBytes", "func(x []float32, y *float32, scale, zero float32)", "x")
	scale, zero, y := l.scalar("scale"), l.scalar("zero"), s.parameter("y")
	l.run(func() {
		steps := l.max(l.add(l.mul(l.get("x"), scale), zero), l.constant(0))
		VCVTPS2DQ(steps, steps)
		VPMOVUSDB(steps, mem(address{base: y}))
		ADDQ(U8(l.lanes), y)
	})

	l = s.begin("fromSums", "func(y, totals, scales, bias []float32, zero, scale float32)", "y", "totals", "scales", "bias")
	zero, scale = l.scalar("zero"), l.scalar("scale")
	l.run(func() {
		sums := l.get("y")
		VCVTDQ2PS(sums, sums)
		l.set("y", l.addProduct(l.get("bias"), l.sub(sums, l.mul(zero, l.get("totals"))), l.mul(scale, l.get("scales"))))
	})
}
