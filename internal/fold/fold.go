// Package fold says how text of any length is cut into windows, and how their outputs are joined.
package fold

import (
	"cmp"
	"fmt"

	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/nn"
)

// These keep one text's scratch space small.
const maxWindow, maxSpan = 4096, 256

// Reading is how a model reads long text. Every run of Span windows is joined into one
// result, and the one most like fraud stands, so that no amount of other text waters it down.
type Reading struct {
	// Window is the most tokens that the network reads at once.
	Window int `json:"window,omitempty"`
	// Span above 1 means that windows follow each other, and that the network gives each an
	// attention score after its logits. Otherwise they overlap by half, and each is a result.
	Span int `json:"span,omitempty"`
	// MinTokens is the least that is judged.
	MinTokens int `json:"min_tokens,omitempty"`
}

// Check reports sizes that are out of range.
func (r Reading) Check() error {
	switch {
	case r.Window < 2 || r.Window > maxWindow:
		return fmt.Errorf("the window is %d tokens: it must be from 2 to %d", r.Window, maxWindow)
	case r.Span < 0 || r.Span > maxSpan:
		return fmt.Errorf("the span is %d windows: it must be from 1 to %d", r.Span, maxSpan)
	case r.MinTokens < 0 || r.MinTokens > r.Window:
		return fmt.Errorf("the least that is judged is %d tokens: it must be from 1 to the window", r.MinTokens)
	}
	return nil
}

// Attends reports whether windows are joined by attention.
func (r Reading) Attends() bool { return r.Span > 1 }

// Outputs returns how many the network has.
func (r Reading) Outputs(labels int) int {
	if r.Attends() {
		return labels + 1
	}
	return labels
}

// Joined returns how many windows make one result.
func (r Reading) Joined() int { return cmp.Or(r.Span, 1) }

// AppendWhole appends the whole windows that end after the first read of ids, and returns
// where the last one ends. read is 0 or an earlier such end.
func (r Reading) AppendWhole(windows [][]int32, ids []int32, read int) ([][]int32, int) {
	stride := r.Window / 2
	if r.Attends() {
		stride = r.Window
	}
	for end := max(r.Window, read+stride); end <= len(ids); end += stride {
		windows, read = append(windows, ids[end-r.Window:end]), end
	}
	return windows, read
}

// Last returns the window for what the whole ones leave over. It reaches back to be as long as they are.
func (r Reading) Last(ids []int32) []int32 { return ids[max(0, len(ids)-r.Window):] }

// Append appends all the windows of a text.
func (r Reading) Append(windows [][]int32, ids []int32) [][]int32 {
	windows, read := r.AppendWhole(windows, ids, 0)
	if read < len(ids) {
		windows = append(windows, r.Last(ids))
	}
	return windows
}

// Join sets logits from the outputs of one span's windows, and shares to each one's part in them.
func (r Reading) Join(logits, shares []float32, outputs kernel.Matrix) {
	if !r.Attends() {
		copy(logits, outputs.Row(0))
		return
	}
	for i := range shares {
		shares[i] = outputs.Row(i)[len(logits)]
	}
	nn.Attend(logits, shares, outputs.ColRange(0, len(logits)))
}

// JoinGrad fills in the outputs' gradient, which starts as zeros.
func (r Reading) JoinGrad(dOutputs kernel.Matrix, dLogits, shares []float32, outputs kernel.Matrix) {
	if !r.Attends() {
		copy(dOutputs.Row(0), dLogits)
		return
	}
	labels, dScores := len(dLogits), make([]float32, len(shares))
	nn.AttendGrad(dScores, dOutputs.ColRange(0, labels), dLogits, shares, outputs.ColRange(0, labels))
	for i, slope := range dScores {
		dOutputs.Row(i)[labels] = slope
	}
}
