package nn

import "math"

type values struct{ weightless }

// Values returns the layer that starts a network of figures. Each sequence is one row of them, from [AppendValues].
func Values() Layer { return values{} }

// AppendValues appends the bits of figures, so that they travel through batches and queues as ids do.
func AppendValues(dst []int32, figures []float32) []int32 {
	for _, figure := range figures {
		dst = append(dst, int32(math.Float32bits(figure)))
	}
	return dst
}

func (values) Forward(p *Pass, x *Tensor) *Tensor {
	y := p.summary(x, x.Rows/x.sequences())
	y.constant = true
	for i, bits := range x.ids {
		y.Data[i] = math.Float32frombits(uint32(bits))
	}
	return y
}

func (values) Export(x Symbol) Symbol { return x.named("bc") }
