package evaluate

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/registry"
)

// forgetful sees fraud in "pay" among the last 30 bytes.
type forgetful struct{ memoriser }

func (forgetful) Score(_ context.Context, in registry.Input) (registry.Probabilities, error) {
	if strings.Contains(in.Text[max(0, len(in.Text)-30):], "pay") {
		return registry.Probabilities{Fraud: 1}, nil
	}
	return registry.Probabilities{Normal: 1}, nil
}

func TestCallTrialsShowAModelThatForgets(t *testing.T) {
	var only registry.Registry
	require.NoError(t, only.Add(forgetful{}))
	talk := strings.Repeat("hola ", 40)
	report, err := Calls(t.Context(), detector.New(detector.WithRegistry(&only)), "es", []dataset.Row{
		{Label: dataset.Fraud, Text: talk + "pay"}, {Label: dataset.Fraud, Text: talk + talk + "pay"},
		{Label: dataset.Normal, Text: "pay " + talk}, {Label: dataset.Normal, Text: talk}, {Label: dataset.Normal, Text: talk}, {Label: dataset.Normal, Text: talk},
	})
	require.NoError(t, err)
	assert.Equal(t, &CallReport{JoinedCaught: [4]Share{0, 0, 0, 1}, EarlyAlerts: 0.5, FalseAlerts: 0.25}, report)
}
