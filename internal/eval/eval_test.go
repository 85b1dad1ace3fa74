package eval

import (
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"voiced/internal/intent"
	"voiced/internal/testenv"
	"voiced/internal/understand"
)

func grammarOnly(t *testing.T) *understand.Understander {
	return testenv.Must(understand.New(testenv.Site(t), understand.NewEngines()))(t)
}

func score(t *testing.T, path string) Result {
	cases, file, err := Load(path)
	testenv.Check(t, err)
	return testenv.Must(Run(t.Context(), grammarOnly(t), cases, file, Options{}))(t)[0]
}

func TestTheGrammarAloneOnLabelledSentences(t *testing.T) {
	for name, leastShare := range map[string]float64{"reference-text": 1, "tuning-text": 0.99, "tuning-commands": 1, "tuning-traps": 1} {
		r := score(t, filepath.Join("testdata", name+".jsonl"))
		if float64(r.Counts[Right]) < leastShare*float64(r.Total) || r.Counts[Right]+r.Counts[AskedAgain] < r.Total {
			t.Errorf("%s: %v\n%+v", name, r.Counts, r.Misses)
		}
	}
}

func TestVerdicts(t *testing.T) {
	const takeoff = `"want":{"outcome":"command","commands":[{"action":"takeoff","vehicles":["uav-1"]}]}}`
	r := score(t, testenv.WriteFile(t, t.TempDir(), "cases.jsonl", "\uFEFF"+strings.Join([]string{
		`{"text":"一号机起飞",` + takeoff, ``, `{"text":"一号机起飞到十米",` + takeoff, `{"text":"二号机起飞",` + takeoff,
		`{"text":"一号机飞飞",` + takeoff, `{"text":"停",` + takeoff, `{"text":"一号机在哪",` + takeoff, `{"text":"确认","want":{"inert":true}}`,
	}, "\r\n")))
	var got []Verdict
	for _, miss := range r.Misses {
		got = append(got, miss.Verdict)
	}
	if r.Counts[Right] != 1 || !slices.Equal(got, []Verdict{Wrong, Wrong, AskedAgain, NeedlessHold, Misread, Wrong}) {
		t.Errorf("got %v, %v", r.Counts, got)
	}
}

func TestBadCasesAreNamedByLine(t *testing.T) {
	_, _, err := Load(testenv.WriteFile(t, t.TempDir(), "cases.jsonl", "{\"text\":\"停\"}\n{\"txet\":\"停\"}\nnot json\n{}\n"+`{"text":"停","want":{"outcome":"Command"}}`))
	testenv.WantError(t, err, `cases.jsonl:2: json: unknown field "txet"`, "cases.jsonl:3", "cases.jsonl:4: it needs text", "cases.jsonl:5: want needs")
}

func TestMixGivesTheRatioAndRepeats(t *testing.T) {
	speech, noise := make([]float32, 5*energyFrame), make([]float32, 3*energyFrame)
	for i := range noise {
		speech[i], noise[i] = 0.3*float32(math.Sin(float64(i))), float32(math.Sin(float64(i)/3))
	}
	mix := func() []float32 { return Mix(speech, noise, 12, rand.New(rand.NewPCG(1, 1))) }
	if ratio := 10 * math.Log10(peakEnergy(speech)/peakEnergy(mix()[len(noise):])); math.Abs(ratio-12) > 0.1 || !slices.Equal(mix(), mix()) {
		t.Errorf("the ratio is %.2f dB", ratio)
	}
}

// operator presses Enter, or types what is given, and speaks before each.
type operator struct {
	recorder *Recorder
	lines    []string
}

func (o *operator) Read(p []byte) (int, error) {
	if len(o.lines) == 0 {
		return 0, io.EOF
	}
	o.recorder.Frame(make([]float32, 100))
	line := o.lines[0]
	o.lines = o.lines[1:]
	return copy(p, line+"\n"), nil
}

func TestRecordingSavesAsItGoesAndResumes(t *testing.T) {
	dir, script := filepath.Join(t.TempDir(), "voices"), Script(testenv.Site(t))
	for _, lines := range [][]string{{"", "r", "", "", ""}, {"", ""}} {
		r := &Recorder{Out: io.Discard, Dir: dir}
		r.In = &operator{r, lines}
		testenv.Check(t, r.Run(t.Context(), script))
	}
	cases, _, err := Load(dir)
	if testenv.Check(t, err); len(cases) != 2 || cases[1].Text != script[1].Text || cases[1].WAV != "002.wav" {
		t.Errorf("saved %+v", cases)
	}
	u := grammarOnly(t)
	for _, c := range script {
		if m := testenv.Must(u.Text(t.Context(), c.Text))(t); m.Outcome == intent.OutcomeAsk {
			t.Errorf("the script's %s is not understood", c.Text)
		}
	}
}
