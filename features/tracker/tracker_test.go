package tracker

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/features"
)

var midnight = time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)

func record(caller, callee string, minute, seconds int) features.Record {
	return features.Record{Caller: caller, Callee: callee, Start: midnight.Add(time.Duration(minute) * time.Minute), Talk: time.Duration(seconds) * time.Second}
}

func filled(t testing.TB, o Options, records ...features.Record) *Tracker {
	tracker, err := New(o)
	require.NoError(t, err)
	require.NoError(t, tracker.Add(records...))
	return tracker
}

func profilesOf(t testing.TB, tracker *Tracker) []features.Profile {
	profiles, err := tracker.Profiles(t.Context())
	require.NoError(t, err)
	return slices.SortedFunc(slices.Values(profiles), features.Compare)
}

func TestAProfileByHand(t *testing.T) {
	const me = "+12025550100"
	records := []features.Record{
		record(me, "2025550111", 1, 10), record(me, "2025550111", 2, 30), record(me, "2025550119", 3, 0), record(me, "3125550100", 4, 20),
		record("2025550111", me, 5, 100), record("anonymous", me, 6, 40), record("", me, 7, 40), record(me, "2025550111", 24*60, 5),
	}
	want := features.Profile{
		Caller: me, From: midnight, Days: 1, ActiveDays: 1, TwoWay: true, Calls: 7, Peers: 5, MedianCallsPerPeer: 1, MeanSeconds: 40, MedianSeconds: 35,
		Outgoing: 4, Answered: 3, Callees: 3, Places: 2, MaxSimilarity: 0.9, MeanSimilarity: 0.45,
	}
	tracker := filled(t, Options{Directions: Both}, records...)
	assert.Equal(t, want, tracker.Profile("1 (202) 555-0100", midnight.Add(time.Hour)))
	assert.Equal(t, want, profilesOf(t, tracker)[0])
	assert.Len(t, profilesOf(t, tracker), 3, "withheld numbers have no profile")
	assert.Zero(t, tracker.Profile("anonymous", midnight).Calls)

	want.TwoWay, want.Calls, want.Peers, want.MeanSeconds, want.MedianSeconds = false, 4, 3, 20, 20
	assert.Equal(t, want, filled(t, Options{}, records...).Profile(me, midnight))

	week := filled(t, Options{Window: 7 * 24 * time.Hour}, records...)
	assert.Equal(t, midnight, profilesOf(t, week)[0].From)
	assert.Equal(t, 2, week.Profile(me, midnight.AddDate(0, 0, 6)).ActiveDays)
	assert.Equal(t, 1, week.Profile(me, midnight.AddDate(0, 0, 7)).ActiveDays)
}

func TestANumberIsOneCallerHoweverItIsSpelt(t *testing.T) {
	for want, c := range map[string]struct {
		region    string
		spellings []string
	}{
		"+12025550100": {"US", []string{"+12025550100", "12025550100", "(202) 555-0100", "202.555.0100", "0012025550100", "2025550100.0", "'+12025550100",
			`"Shop" <sip:+12025550100@example.com;user=phone>`, "tel:+1-202-555-0100", "２０２５５５０１００"}},
		"+442079460000":  {"GB", []string{"020 7946 0000", "+44 (0)20 7946 0000", "442079460000", "00442079460000", "2079460000"}},
		"+8613800138000": {"CN", []string{"13800138000", "8613800138000", "008613800138000", "013800138000"}},
	} {
		var records []features.Record
		for i, spelling := range c.spellings {
			records = append(records, record(spelling, "100", i, 5))
		}
		for _, region := range []string{c.region, ""} {
			tracker := filled(t, Options{Region: region}, records...)
			require.Equal(t, c.region, tracker.InferRegion())
			profiles := profilesOf(t, tracker)
			require.Len(t, profiles, 1, want)
			assert.Equal(t, want, profiles[0].Caller)
			assert.Equal(t, len(records), profiles[0].Calls)
		}
	}
	abroad := filled(t, Options{Region: "US"}, record("011442079460000", "1", 0, 1), record("+442079460000", "1", 1, 1))
	assert.Len(t, profilesOf(t, abroad), 1)

	apart := []string{"100", "0100", "sip:100@a.example", "sip:100@b.example", "client:alice", "2025550100", "3025550100", "+442025550100", "123456789012345678"}
	tracker := filled(t, Options{Region: "US"})
	for _, caller := range apart {
		require.NoError(t, tracker.Add(record(caller, "1", 0, 1)))
	}
	for _, caller := range []string{"", "Anonymous", "sip:anonymous@anonymous.invalid", "<unknown>", "0000000000", "+266696687", "+17378742833", "+2562533"} {
		require.NoError(t, tracker.Add(record(caller, "1", 0, 1)))
	}
	assert.Len(t, profilesOf(t, tracker), len(apart))
}

func TestTheZoneMovesOnlyTimesThatHaveOne(t *testing.T) {
	zoned, asWritten := record("1", "9", 20*60, 1), record("2", "9", 20*60, 1)
	asWritten.AsWritten = true
	profiles := profilesOf(t, filled(t, Options{Zone: time.FixedZone("", 8*3600)}, zoned, asWritten))
	assert.Equal(t, "2 2026-03-02T00:00:00+08:00", profiles[0].Caller+" "+profiles[0].From.Format(time.RFC3339))
	assert.Equal(t, "1 2026-03-03T00:00:00+08:00", profiles[1].Caller+" "+profiles[1].From.Format(time.RFC3339))
}

// traffic returns calls, and the same calls as legs, some of which have other parties or fall on the next day.
func traffic(rng *rand.Rand) (calls, legs []features.Record) {
	party := func() string { return []string{"2025550", "client:"}[rng.IntN(10)/9] + fmt.Sprint(100+rng.IntN(30)) }
	for i := range 1500 {
		call := record(party(), party(), 2*i, rng.IntN(90))
		calls = append(calls, call)
		if call.ID = fmt.Sprint("call", i); i%3 == 0 {
			call.ID = ""
		}
		for n := 0; n < rng.IntN(4) && call.ID != ""; n++ {
			leg := record(party(), party(), 2*i+1+rng.IntN(30), 0)
			leg.ID, leg.Link, leg.Talk, call.Talk = fmt.Sprint(call.ID, "-", n), call.ID, call.Talk, call.Talk/2
			legs = append(legs, leg)
		}
		legs = append(legs, call)
	}
	return calls, legs
}

func TestOrderRepeatsLegsAndRestartsChangeNothing(t *testing.T) {
	for seed := range uint64(5) {
		rng := rand.New(rand.NewPCG(seed, 1))
		calls, legs := traffic(rng)
		want := profilesOf(t, filled(t, Options{}, calls...))
		require.True(t, want[0].TwoWay)
		legs = append(legs, legs[:len(legs)/2]...)
		rng.Shuffle(len(legs), func(i, j int) { legs[i], legs[j] = legs[j], legs[i] })

		var state bytes.Buffer
		require.NoError(t, filled(t, Options{}, legs[:1000]...).Save(&state))
		tracker, err := Restore(&state, Options{})
		require.NoError(t, err)
		var adders sync.WaitGroup
		for part := range slices.Chunk(legs[1000:], 700) {
			adders.Go(func() {
				for _, leg := range part {
					assert.NoError(t, tracker.Add(leg))
					tracker.Profile(leg.Caller, leg.Start)
				}
			})
		}
		adders.Wait()
		require.Equal(t, want, profilesOf(t, tracker))
		for _, p := range want {
			require.Equal(t, p, tracker.Profile(p.Caller, p.From))
		}
	}
}

func TestAFullTrackerRefusesRecordsUntilItForgets(t *testing.T) {
	tracker := filled(t, Options{MaxBytes: 700}, record("client:a", "2", 0, 1), record("client:b", "2", 24*60, 1))
	before, more := profilesOf(t, tracker), slices.Repeat([]features.Record{record("3", "4", 25*60, 1)}, 6)
	require.ErrorIs(t, tracker.Add(more...), ErrFull)
	require.ErrorContains(t, tracker.Add(more[0], features.Record{}), "year 1")
	assert.Equal(t, before, profilesOf(t, tracker))
	tracker.Forget(midnight.AddDate(0, 0, 1))
	assert.Equal(t, before[1:], profilesOf(t, tracker))
	assert.NoError(t, tracker.Add(more...))
}

func savedState(t testing.TB) []byte {
	leg := record("client:alice", "(202) 555-0100", 1, 30)
	leg.ID = "a"
	var state bytes.Buffer
	require.NoError(t, filled(t, Options{Region: "US"}, leg, record("2025550100", "100", 2, 7)).Save(&state))
	return state.Bytes()
}

func TestStateOfFormat1Opens(t *testing.T) {
	file, err := os.Open("testdata/format1.state")
	require.NoError(t, err)
	defer file.Close()
	tracker, err := Restore(file, Options{})
	require.NoError(t, err)
	later := record("client:bob", "1", 3, 50)
	later.ID = "a"
	require.NoError(t, tracker.Add(later))
	profiles := profilesOf(t, tracker)
	require.Len(t, profiles, 2)
	assert.Equal(t, "+12025550100 7 client:alice 50", fmt.Sprintf("%s %v %s %v", profiles[0].Caller, profiles[0].MeanSeconds, profiles[1].Caller, profiles[1].MeanSeconds))
}

func TestDamagedOrForeignStateIsRefused(t *testing.T) {
	state := savedState(t)
	for at := range state {
		_, err := Restore(bytes.NewReader(state[:at]), Options{})
		require.ErrorIs(t, err, ErrDamaged)
		flipped := slices.Clone(state)
		flipped[at] ^= 0x10
		_, err = Restore(bytes.NewReader(flipped), Options{})
		require.Error(t, err)
	}
	_, err := Restore(bytes.NewReader(bytes.Replace(state, []byte(`tracker":1`), []byte(`tracker":2`), 1)), Options{})
	assert.ErrorIs(t, err, ErrNewer)
	_, err = Restore(bytes.NewReader(state), Options{Region: "GB"})
	assert.ErrorContains(t, err, `region "US"`)
	_, err = Restore(bytes.NewReader(state), Options{MaxBytes: 10})
	assert.ErrorIs(t, err, ErrFull)
}
