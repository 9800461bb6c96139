//go:build cgo

package nn

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	ort "github.com/yalue/onnxruntime_go"

	"github.com/dialsieve/dialsieve/internal/onnx"
)

// runExport returns the padded output, and the number of floats that it has for each sequence.
func runExport(t *testing.T, network Layer, batch [][]int32, rank int) (output []float32, stride int) {
	var g onnx.Graph
	ids := g.Input(onnx.Port{Name: "ids", Type: onnx.Int64, Dims: []onnx.Dim{onnx.Batch, onnx.Length}})
	lengths := g.Input(onnx.Port{Name: "lengths", Type: onnx.Int64, Dims: []onnx.Dim{onnx.Batch}})
	g.Output(onnx.Port{Name: "out", Type: onnx.Float32, Dims: []onnx.Dim{{Name: "a"}, {Name: "b"}, {Name: "c"}}[:rank]}, Export(&g, network, ids, lengths))
	session, err := ort.NewDynamicAdvancedSessionWithONNXData(g.File("test"), []string{ids, lengths}, []string{"out"}, nil)
	require.NoError(t, err)

	// Padding is a real token here, so that a layer that reads it is caught.
	feeder := onnx.Classifier{Names: onnx.Exported, Demands: onnx.Demands{PaddingID: testTokens - 1}}
	values := make([]ort.Value, 3)
	for i, name := range []string{ids, lengths} {
		data, shape := feeder.AppendInput(nil, onnx.Port{Name: name, Type: onnx.Int64}, batch)
		values[i], err = ort.NewCustomDataTensor(shape, data, ort.TensorElementDataTypeInt64)
		require.NoError(t, err)
	}
	require.NoError(t, session.Run(values[:2], values[2:]))
	output = slices.Clone(values[2].(*ort.Tensor[float32]).GetData())
	for _, value := range values {
		require.NoError(t, value.Destroy())
	}
	require.NoError(t, session.Destroy())
	return output, len(output) / len(batch)
}

func TestEveryLayerAgreesWithItsExport(t *testing.T) {
	library := os.Getenv("DIALSIEVE_ONNXRUNTIME")
	if library == "" {
		t.Skip("this needs the path of ONNX Runtime in DIALSIEVE_ONNXRUNTIME")
	}
	t.Setenv("ORT_DISABLE_TELEMETRY", "1")
	ort.SetSharedLibraryPath(library)
	require.NoError(t, ort.InitializeEnvironment())
	defer func() { require.NoError(t, ort.DestroyEnvironment()) }()

	for name, network := range testNetworks() {
		t.Run(name, func(t *testing.T) {
			rank := 3
			if new(Pass).Infer(network, testBatch).Rows == len(testBatch) {
				rank = 2
			}
			for _, batch := range [][][]int32{testBatch, testBatch[1:2]} {
				want := new(Pass).Infer(network, batch)
				for _, form := range []Layer{network, Optimize(network)} {
					got, stride := runExport(t, form, batch, rank)
					for s := range batch {
						first, length := want.span(s)
						require.InDeltaSlice(t, want.Data[first*want.Cols:][:length*want.Cols], got[s*stride:][:length*want.Cols], 2e-5)
					}
				}
			}
		})
	}
}
