package models

import (
	"bytes"
	"fmt"

	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/tensorfile"
)

func encodeWeights(params []*nn.Param) ([]byte, error) {
	tensors := map[string]tensorfile.Tensor{}
	for _, w := range params {
		tensors[w.Name] = tensorfile.Tensor{Shape: []uint64{uint64(w.Rows), uint64(w.Cols)}, Values: w.Data}
	}
	return tensorfile.Encode(tensors)
}

func decodeWeights(params []*nn.Param, data []byte) error {
	file, err := tensorfile.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	if file.Len() != len(params) {
		return fmt.Errorf("it has %d tensors, and the architecture has %d", file.Len(), len(params))
	}
	for _, w := range params {
		if w.Data, err = file.Read(w.Name, w.Rows, w.Cols); err != nil {
			return err
		}
	}
	return nil
}
