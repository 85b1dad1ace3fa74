package understand

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/audio"
	"voiced/internal/intent"
	"voiced/internal/models"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

func gist(m intent.Meaning) string {
	if m.Outcome != intent.OutcomeCommand {
		return map[bool]string{true: "confirm", false: "inert"}[m.Acts()]
	}
	c := m.Commands[0]
	if c.DistanceM != nil {
		return fmt.Sprint(c.Action, c.Vehicles, *c.DistanceM)
	}
	return fmt.Sprint(c.Action, c.Vehicles, c.Place)
}

func scaled(samples []float32, from, to time.Duration, gain float32) []float32 {
	samples = slices.Clone(samples)
	for i := max(0, audio.Samples(from)); i < min(len(samples), audio.Samples(to)); i++ {
		samples[i] *= gain
	}
	return samples
}

// Kinds of fault that users of other voice products have reported. The speech is synthetic, and starts on its first sample.
// Those that need a microphone or a loudspeaker are in package e2e, and those of text in package grammar.
func TestFaultsSeenElsewhere(t *testing.T) {
	u, random := understander(t, models.SileroVAD, models.WhisperBase, models.WhisperSmall), rand.New(rand.NewPCG(1, 1))
	say := func(text string) []float32 { return testenv.Synthetic(t, text) }
	question, stop := say("确认吗"), say("停")
	click, breath := testenv.Silence(time.Second), testenv.Silence(time.Second)
	for i := range 4000 {
		click[4000+i/40], breath[4000+i] = 0.8*random.Float32()-0.4, (0.04*random.Float32()-0.02)*float32(min(i, 4000-i))/2000
	}
	for name, c := range map[string]struct {
		samples []float32
		want    string
	}{
		"the opening syllable":    {say("十二号机起飞"), "takeoff[uav-12]"},
		"a soft onset":            {scaled(say("十二号机返航"), 0, 200*time.Millisecond, 0.2), "return[uav-12]"},
		"an opening negation":     {say("不要起飞"), "inert"},
		"a negated confirmation":  {say("不确认"), "inert"},
		"a faint 吗":               {scaled(question, audio.Duration(len(question))-200*time.Millisecond, time.Minute, 0.25), "inert"},
		"a clipped 停":             {stop[:min(len(stop), audio.Samples(350*time.Millisecond))], "hold[]"},
		"a key click":             {click, "inert"},
		"a breath":                {breath, "inert"},
		"two numbers":             {say("十二号机上升十一米"), "move[uav-12] 11"},
		"a last unit left unsaid": {say("二号机向南飞二百五"), "move[uav-2] 250"},
		"radio digits":            {say("幺两号机起飞"), "takeoff[uav-12]"},
		"a negation":              {say("一号机不要起飞"), "inert"},
		"silence":                 {testenv.Silence(3 * time.Second), "inert"},
		"an unknown vehicle":      {say("十七号机起飞"), "inert"},
		"an unknown place":        {say("一号机去化肥厂"), "inert"},
	} {
		m := testenv.Must(u.Recording(t.Context(), c.samples))(t)
		// An operator who is asked again says it more slowly. A hold gets no second try, and no try may be wrong.
		if gist(m) == "inert" && c.want != "inert" && c.want != "hold[]" {
			t.Logf("%s: asked again, having heard %q", name, m.Text)
			m = testenv.Must(u.Recording(t.Context(), audio.Resample(c.samples, audio.Rate*9/10, audio.Rate)))(t)
		}
		if gist(m) != c.want {
			t.Errorf("%s: heard %q (%q) as %s, want %s", name, m.Text, m.Heard, gist(m), c.want)
		}
	}
	// Both recognisers take this voice's 北 for 得, so it may be asked for again.
	if m := testenv.Must(u.Recording(t.Context(), say("二号机向北飞二百五")))(t); m.Acts() && (gist(m) != "move[uav-2] 250" || m.Commands[0].Direction != "north") {
		t.Errorf("heard %q as %s", m.Text, gist(m))
	}
}

func TestNoiseAndUnrelatedHumanSpeechDoNothing(t *testing.T) {
	u := understander(t, models.SileroVAD, models.WhisperBase, models.WhisperSmall)
	var paths []string
	for i, row := range testenv.Table(t, "noise", "index.tsv") {
		if row[1] != "drone" || i%3 == 0 { // the drones are many, and alike
			paths = append(paths, "noise/"+row[0])
		}
	}
	for i, row := range testenv.Table(t, "speech", "transcripts.tsv") {
		if strings.HasPrefix(row[0], "aishell") && i%9 == 0 {
			paths = append(paths, "speech/"+row[0])
		}
	}
	for _, path := range paths {
		samples := testenv.Recording(t, path)
		if m := testenv.Must(u.Recording(t.Context(), samples[:min(len(samples), 10*audio.Rate)]))(t); m.Acts() || m.Records != nil {
			t.Errorf("%s was heard as %s", path, m.Text)
		}
	}
}

func TestANewPlaceIsRecognisedAtOnce(t *testing.T) {
	u, speech := understander(t, models.SileroVAD, models.WhisperBase), testenv.Synthetic(t, "一号机去化肥厂")
	s := testenv.Site(t)
	s = s.With(site.Change{Kind: intent.ChangePlace, Name: "化肥厂", Point: s.Places[0].Moved(0, 50)})
	if m := testenv.Must(testenv.Must(New(s, u.engines))(t).Recording(t.Context(), speech))(t); gist(m) != "goto[uav-1]化肥厂" {
		t.Errorf("heard %s", m.Text)
	}
}
