package main

// A register is virtual until its machine allocates it. A vec holds floats, a
// mask selects leading lanes, and an integer holds a count or a pointer.
type (
	register interface{ Asm() string }
	vec      = register
	mask     = register
	integer  = register
)

// address is base + index*scale + offset, in bytes. The index may be nil.
type address struct {
	base, index   integer
	scale, offset int
}

// machine is what differs between instruction sets, so that each kernel is written once.
type machine interface {
	arithmetic
	memory
	control
}

// arithmetic works on every lane and, unless noted, returns a new register.
type arithmetic interface {
	constant(value float32) vec
	add(a, b vec) vec
	sub(a, b vec) vec
	mul(a, b vec) vec
	div(a, b vec) vec
	max(a, b vec) vec
	min(a, b vec) vec
	sqrt(a vec) vec
	// addProduct adds a*b to sum in place, and rounds once.
	addProduct(sum, a, b vec) vec
	// wherePositive returns v in the lanes where test > 0, and zero elsewhere.
	wherePositive(test, v vec) vec
	// addToExponent adds the low bits of n to v's exponent in place. It destroys n.
	addToExponent(v, n vec) vec
}

// memory touches only the lanes that a mask selects, or all if it is nil.
type memory interface {
	// leadingMask selects the first n lanes, at least one. n must not change while it is in use.
	leadingMask(n integer) mask
	// load zeroes the lanes that it does not read.
	load(from address, m mask) vec
	store(v vec, to address, m mask)
	broadcast(from address) vec
}

// control is a function's parameters, counters and jumps.
type control interface {
	function(name, signature string)
	parameter(name string) integer
	sliceBase(name string) integer
	sliceLength(name string) integer
	// scalar returns a float32 parameter in every lane.
	scalar(name string) vec
	// setResultToSum makes the sum of v's lanes the function's result.
	setResultToSum(v vec)
	end()

	integer() integer
	addressOf(a address) integer
	multiply(to, from integer, factor int)
	shiftLeft(r integer, bits int)
	advance(r, by integer)
	step(r integer, by int)

	label(name string)
	jump(label string)
	jumpIfLess(r integer, n int, label string)
	jumpIfZero(r integer, label string)
	jumpUnlessEqual(r integer, n int, label string)
	// countDown takes 1 from r, and jumps unless that leaves zero.
	countDown(r integer, label string)
}
