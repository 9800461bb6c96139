package main

import (
	"fmt"
	"math"
)

const neonLanes = 4

// neon is the machine for arm64.
type neon struct{ neonProgram }

func (n *neon) constant(value float32) vec {
	v, pair := newVector(), uint64(math.Float32bits(value))*(1<<32+1)
	if pair == 0 {
		n.emit("VMOVI $0, V%d.B16", v)
	} else {
		n.emit(fmt.Sprintf("VMOVQ $%#x, $%#x, V%%d // %v", pair, pair, value), v)
	}
	return v
}

// encoded emits an instruction that Go's assembler lacks, and returns its result.
// The opcode is that for four floats, with every register field zero.
func (n *neon) encoded(mnemonic string, opcode uint32, sources ...vec) vec {
	v := newVector()
	n.append(instruction{registers: append([]register{v}, sources...), text: func(numbers []any) string {
		word, operands := opcode, ""
		for i, number := range numbers {
			word |= uint32(number.(int)) << []int{0, 5, 16}[i]
			operands += fmt.Sprintf(", v%d.4s", number)
		}
		return fmt.Sprintf("WORD $%#08x // "+mnemonic, word, operands[2:])
	}})
	return v
}

func (n *neon) add(a, b vec) vec { return n.encoded("fadd %s", 0x4e20d400, a, b) }
func (n *neon) sub(a, b vec) vec { return n.encoded("fsub %s", 0x4ea0d400, a, b) }
func (n *neon) mul(a, b vec) vec { return n.encoded("fmul %s", 0x6e20dc00, a, b) }
func (n *neon) div(a, b vec) vec { return n.encoded("fdiv %s", 0x6e20fc00, a, b) }
func (n *neon) max(a, b vec) vec { return n.encoded("fmax %s", 0x4e20f400, a, b) }
func (n *neon) min(a, b vec) vec { return n.encoded("fmin %s", 0x4ea0f400, a, b) }
func (n *neon) sqrt(a vec) vec   { return n.encoded("fsqrt %s", 0x6ea1f800, a) }

func (n *neon) addProduct(sum, a, b vec) vec {
	n.emit("VFMLA V%d.S4, V%d.S4, V%d.S4", a, b, sum)
	return sum
}

func (n *neon) wherePositive(test, v vec) vec {
	out := n.encoded("fcmgt %s, #0.0", 0x4ea0c800, test)
	n.emit("VAND V%d.B16, V%d.B16, V%d.B16", v, out, out)
	return out
}

func (n *neon) addToExponent(v, power vec) vec {
	n.emit("VSHL $23, V%d.S4, V%d.S4", power, power)
	n.emit("VADD V%d.S4, V%d.S4, V%d.S4", power, v, v)
	return v
}

func (n *neon) setResultToSum(v vec) {
	for range 2 {
		v = n.encoded("faddp %s", 0x6e20d400, v, v)
	}
	n.emit("FMOVS F%d, "+frameSlot(n.signature.Results().At(0)), v)
}
