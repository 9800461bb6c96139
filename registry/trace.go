package registry

// Tracer is a Model that can show what it makes of an input, for golden fixtures.
type Tracer interface {
	Build() (Build, error)
	Trace(in Input) (Trace, error)
}

// Build says which weights run, and how.
type Build struct {
	// Checksum is the SHA-256 of the weights' file, in hexadecimal.
	Checksum string `json:"checksum"`
	// Engine is native, int8, onnx or cuda for a bundle.
	Engine string `json:"engine"`
	// Quantized means that it computes in 8 bits, so its scores are less exact.
	Quantized bool `json:"quantized"`
}

// Trace is the stages before a score. A text has the first three, and a profile the last.
type Trace struct {
	Normalized string
	Tokens     []string
	IDs        []int32
	Features   []float32
}
