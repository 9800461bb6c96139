package simulate

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/features"
)

// totals gives a caller's figures over the period, in the order of the table below.
func totals(c *Caller, days int) (figures [8]float64) {
	var records []features.Record
	for day := range days {
		records = c.appendDay(records, day, time.Date(2026, 1, 1+day, 0, 0, 0, 0, time.UTC))
	}
	if len(records) == 0 {
		return figures
	}
	peers, hours, monthDays, outgoing, talk := map[string]bool{}, map[int]bool{}, map[int]bool{}, 0.0, time.Duration(0)
	for _, r := range records {
		peers[r.Caller], peers[r.Callee], hours[r.Start.Hour()], monthDays[r.Start.Day()] = true, true, true, true
		if talk += r.Talk; r.Caller == c.Number {
			outgoing++
		}
	}
	slices.SortFunc(records, func(a, b features.Record) int { return cmp.Compare(a.Talk, b.Talk) })
	calls, others := float64(len(records)), float64(len(peers)-1)
	return [8]float64{calls, others, others / calls, outgoing / calls, talk.Seconds() / calls, records[len(records)/2].Talk.Seconds(), float64(len(hours)), float64(len(monthDays))}
}

func TestQuantilesAreWithinAFifthOfTheRealOnes(t *testing.T) {
	if testing.Short() {
		t.Skip("it simulates eight months")
	}
	// The 10th, 50th and 90th percentiles in Sichuan of: calls, peers, peers per call, outgoing share,
	// mean and median seconds, and distinct hours of the day and days of the month.
	sichuan := map[string][8][3]float64{
		"fraud":  {{29, 215, 1914}, {15, 138, 752}, {0.16, 0.81, 1}, {0.45, 0.97, 1}, {33, 92, 226}, {19, 41, 82}, {5, 11, 22}, {2, 6, 31}},
		"normal": {{47, 467, 2062}, {12, 61, 259}, {0.07, 0.15, 0.46}, {0.28, 0.52, 1}, {42, 77, 168}, {24, 37, 65}, {13, 18, 23}, {20, 31, 31}},
		"busy":   {{2608, 4223, 7537}, {182, 363, 930}, {0.05, 0.09, 0.19}, {0.44, 0.54, 0.77}, {43, 69, 113}, {24, 38, 53}, {19, 22, 24}, {31, 31, 31}},
	}
	const days = 240
	traffic, err := New(Options{Seed: 1, Honest: 4000, Fraud: 2000, Days: days})
	require.NoError(t, err)
	groups := map[string][][8]float64{}
	for _, c := range traffic.Callers {
		if figures, group := totals(&c, days), map[bool]string{true: "fraud", false: "normal"}[c.Kind.IsFraud()]; figures[0] > 0 {
			groups[group] = append(groups[group], figures)
		}
	}
	byOutgoing := slices.SortedFunc(slices.Values(groups["normal"]), func(a, b [8]float64) int { return cmp.Compare(b[0]*b[3], a[0]*a[3]) })
	groups["busy"] = byOutgoing[:len(byOutgoing)/20]
	widest := 0.0
	for _, group := range slices.Sorted(maps.Keys(sichuan)) {
		for figure, want := range sichuan[group] {
			sorted := slices.SortedFunc(slices.Values(groups[group]), func(a, b [8]float64) int { return cmp.Compare(a[figure], b[figure]) })
			for i, percent := range []int{10, 50, 90} {
				got := sorted[percent*len(sorted)/100][figure]
				widest = max(widest, got/want[i]-1, 1-got/want[i])
				assert.InEpsilon(t, want[i], got, 0.2, "%s, figure %d, percentile %d: %.2f", group, figure, percent, got)
			}
		}
	}
	t.Logf("the widest gap is %.0f%%", 100*widest)
}

func TestASeedGivesTheSameTrafficInOrderOfTime(t *testing.T) {
	csv := func(seed uint64) string {
		traffic, err := New(Options{Seed: seed, Honest: 50, Fraud: 5, Days: 2})
		require.NoError(t, err)
		var out strings.Builder
		require.NoError(t, traffic.WriteCSV(&out))
		return out.String()
	}
	assert.Equal(t, csv(1), csv(1))
	assert.NotEqual(t, csv(1), csv(2))
	assert.True(t, slices.IsSortedFunc(strings.Split(strings.TrimSpace(csv(1)), "\n")[1:], func(a, b string) int { return strings.Compare(a[:19], b[:19]) }))
}
