package main

func (s *isa) vectorKernels() {
	l := s.begin("addScaled", "func(y, x []float32, a float32)", "y", "x")
	a := l.scalar("a")
	l.run(func() { l.set("y", l.addProduct(l.get("y"), a, l.get("x"))) })

	l = s.begin("scale", "func(y []float32, a float32)", "y")
	a = l.scalar("a")
	l.run(func() { l.set("y", l.mul(a, l.get("y"))) })

	l = s.begin("addProduct", "func(y, a, b []float32)", "y", "a", "b")
	l.run(func() { l.set("y", l.addProduct(l.get("y"), l.get("a"), l.get("b"))) })

	l = s.begin("maximum", "func(y, a, b []float32)", "y", "a", "b")
	l.run(func() { l.set("y", l.max(l.get("a"), l.get("b"))) })

	s.dot()
	s.adam()
}

func (s *isa) dot() {
	l := s.begin("dot", "func(a, b []float32) float32", "a", "b")
	sum := l.constant(0)
	l.each(func() { l.addProduct(sum, l.get("a"), l.get("b")) })
	l.setResultToSum(sum)
	l.end()
}

func (s *isa) adam() {
	l := s.begin("adam", "func(w, g, m, v []float32, rate, beta1, beta2, epsilon, keep float32)", "w", "g", "m", "v")
	rate, beta1, beta2, epsilon := l.scalar("rate"), l.scalar("beta1"), l.scalar("beta2"), l.scalar("epsilon")
	keep := l.scalar("keep")
	l.run(func() {
		g := l.get("g")
		squared := l.mul(g, g)
		m := l.addProduct(g, beta1, l.sub(l.get("m"), g))
		v := l.addProduct(squared, beta2, l.sub(l.get("v"), squared))
		root := l.sqrt(v)
		l.set("m", m)
		l.set("v", v)
		l.set("w", l.sub(l.mul(keep, l.get("w")), l.div(l.mul(rate, m), l.add(root, epsilon))))
	})
}
