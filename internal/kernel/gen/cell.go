package main

func (s *isa) cellKernels() {
	l := s.begin("gru", "func(h, x, u []float32)", "h", "x", "u")
	l.run(func() {
		z, _, n := l.gruGates()
		l.set("h", l.addProduct(n, z, l.sub(l.get("h"), n)))
	})

	l = s.begin("gruGrad", "func(dh, dx, du, h, x, u []float32)", "dh", "dx", "du", "h", "x", "u")
	l.run(func() {
		z, r, n := l.gruGates()
		dh := l.get("dh")
		kept := l.mul(dh, z)
		dz := l.mul(l.mul(dh, l.sub(l.get("h"), n)), l.sigmoidSlope(z))
		dn := l.mul(l.sub(dh, kept), l.tanhSlope(n))
		dr := l.mul(l.mul(dn, l.getPart("u", 2)), l.sigmoidSlope(r))
		for part, gate := range []vec{dz, dr} {
			l.setPart("dx", part, gate)
			l.setPart("du", part, gate)
		}
		l.setPart("dx", 2, dn)
		l.setPart("du", 2, l.mul(dn, r))
		l.set("dh", kept)
	})

	l = s.begin("lstm", "func(h, c, x, u []float32)", "h", "c", "x", "u")
	l.run(func() {
		i, o, f, g := l.lstmGates()
		c := l.addProduct(l.mul(i, g), f, l.get("c"))
		l.set("c", c)
		l.set("h", l.mul(o, l.tanh(c)))
	})

	l = s.begin("lstmGrad", "func(dh, dc, dx, c, x, u []float32)", "dh", "dc", "dx", "c", "x", "u")
	l.run(func() {
		i, o, f, g := l.lstmGates()
		out := l.tanh(l.addProduct(l.mul(i, g), f, l.get("c")))
		dh := l.get("dh")
		dc := l.addProduct(l.get("dc"), l.mul(dh, o), l.tanhSlope(out))
		l.setPart("dx", 0, l.mul(l.mul(dc, g), l.sigmoidSlope(i)))
		l.setPart("dx", 1, l.mul(l.mul(dh, out), l.sigmoidSlope(o)))
		l.setPart("dx", 2, l.mul(l.mul(dc, l.get("c")), l.sigmoidSlope(f)))
		l.setPart("dx", 3, l.mul(l.mul(dc, i), l.tanhSlope(g)))
		l.set("dc", l.mul(dc, f))
	})
}

func (l *loop) lstmGates() (i, o, f, g vec) {
	sum := func(part int) vec { return l.add(l.getPart("x", part), l.getPart("u", part)) }
	return l.sigmoid(sum(0)), l.sigmoid(sum(1)), l.sigmoid(sum(2)), l.tanh(sum(3))
}

func (l *loop) gruGates() (z, r, n vec) {
	r = l.sigmoid(l.add(l.getPart("x", 1), l.getPart("u", 1)))
	z = l.sigmoid(l.add(l.get("x"), l.get("u")))
	n = l.tanh(l.addProduct(l.getPart("x", 2), r, l.getPart("u", 2)))
	return z, r, n
}
