package main

func (s *isa) cellKernels() {
	l := s.begin("gru", "func(h, x, u []float32)", "h", "x", "u")
	l.run(func() {
		z, _, n := l.gruGates()
		l.set("h", addProduct(n, z, l.sub(l.get("h"), n)))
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
}

func (l *loop) gruGates() (z, r, n vec) {
	r = l.sigmoid(l.add(l.getPart("x", 1), l.getPart("u", 1)))
	z = l.sigmoid(l.add(l.get("x"), l.get("u")))
	n = l.tanh(addProduct(l.getPart("x", 2), r, l.getPart("u", 2)))
	return z, r, n
}
