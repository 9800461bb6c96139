package main

import "math"

func (s *isa) activationKernels() {
	l := s.begin("relu", "func(y, x []float32)", "y", "x")
	l.run(func() { l.set("y", l.max(l.get("x"), l.constant(0))) })

	l = s.begin("reluGrad", "func(dx, dy, y []float32)", "dx", "dy", "y")
	l.run(func() { l.set("dx", l.add(l.get("dx"), l.wherePositive(l.get("y"), l.get("dy")))) })

	l = s.begin("sigmoid", "func(y, x []float32)", "y", "x")
	l.run(func() { l.set("y", l.sigmoid(l.get("x"))) })

	l = s.begin("sigmoidGrad", "func(dx, dy, y []float32)", "dx", "dy", "y")
	l.run(func() { l.set("dx", l.addProduct(l.get("dx"), l.get("dy"), l.sigmoidSlope(l.get("y")))) })

	l = s.begin("tanh", "func(y, x []float32)", "y", "x")
	l.run(func() { l.set("y", l.tanh(l.get("x"))) })

	l = s.begin("tanhGrad", "func(dx, dy, y []float32)", "dx", "dy", "y")
	l.run(func() { l.set("dx", l.addProduct(l.get("dx"), l.get("dy"), l.tanhSlope(l.get("y")))) })

	l = s.begin("gelu", "func(y, x []float32)", "y", "x")
	l.run(func() {
		x := l.get("x")
		below, _ := l.normal(x)
		l.set("y", l.mul(x, below))
	})

	l = s.begin("geluGrad", "func(dx, dy, x []float32)", "dx", "dy", "x")
	l.run(func() {
		x := l.get("x")
		below, bell := l.normal(x)
		slope := l.addProduct(below, bell, l.mul(x, l.constant(float32(1/math.Sqrt(2*math.Pi)))))
		l.set("dx", l.addProduct(l.get("dx"), l.get("dy"), slope))
	})

	l = s.begin("exp", "func(y []float32, shift float32)", "y")
	shift := l.scalar("shift")
	l.run(func() { l.set("y", l.exp(1, l.add(l.get("y"), shift))) })
}

// exp returns e^(factor*x) as 2^n * 2^f, where n is whole and |f| <= 1/2.
func (s *isa) exp(factor float64, x vec) vec {
	// The bound keeps results, and products of two of them, clear of slow subnormal numbers.
	const bound = 60
	t := s.mul(x, s.constant(float32(factor*math.Log2E)))
	t = s.min(s.max(t, s.constant(-bound)), s.constant(bound))

	// Adding 1.5 * 2^23 rounds t and leaves n in the low bits.
	rounder := s.constant(3 << 22)
	n := s.add(t, rounder)
	f := s.sub(t, s.sub(n, rounder))

	// Taylor's series for 2^f, to the sixth power, is good to float32's last digit or two.
	coefficient := func(power float64) vec {
		return s.constant(float32(math.Pow(math.Ln2, power) / math.Gamma(power+1)))
	}
	// Summing in pairs (Estrin's scheme) halves the chain that a recurrent step waits for.
	pair := func(power float64) vec { return s.addProduct(coefficient(power), coefficient(power+1), f) }
	square := s.mul(f, f)
	low, high := s.addProduct(pair(0), pair(2), square), s.addProduct(pair(4), coefficient(6), square)
	sum := s.addProduct(low, high, s.mul(square, square))
	return s.addToExponent(sum, n)
}

func (s *isa) sigmoid(x vec) vec {
	power := s.exp(-1, x)
	one := s.constant(1)
	return s.div(one, s.add(one, power))
}

func (s *isa) tanh(x vec) vec {
	power := s.exp(2, x)
	one := s.constant(1)
	return s.div(s.sub(power, one), s.add(power, one))
}

// normal returns the standard normal distribution's share below x, and e^(-x²/2).
// It is formula 26.2.17 of Abramowitz and Stegun, whose error is under 1e-7.
func (s *isa) normal(x vec) (below, bell vec) {
	size := s.max(x, s.sub(s.constant(0), x))
	t := s.div(s.constant(1), s.addProduct(s.constant(1), size, s.constant(0.2316419)))
	series := s.constant(0)
	for _, b := range []float64{1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.319381530} {
		series = s.mul(t, s.add(series, s.constant(float32(b/math.Sqrt(2*math.Pi)))))
	}
	bell = s.exp(-0.5, s.mul(x, x))
	tail := s.mul(series, bell)
	return s.add(tail, s.wherePositive(x, s.addProduct(s.constant(1), tail, s.constant(-2)))), bell
}

// sigmoidSlope and tanhSlope give the derivative from the function's value.
func (s *isa) sigmoidSlope(y vec) vec { return s.sub(y, s.mul(y, y)) }
func (s *isa) tanhSlope(y vec) vec    { return s.sub(s.constant(1), s.mul(y, y)) }
