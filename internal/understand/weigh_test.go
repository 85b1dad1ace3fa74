package understand

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/asr"
	"voiced/internal/testenv"
)

// scripted is a recogniser that always hears the same. Its first reading is the free one, and the others are steered.
type scripted []asr.Reading

func (s scripted) Recognise(ctx context.Context, _ []float32, _ string) (asr.Reading, error) {
	return s.Free(ctx)
}
func (s scripted) Hear(context.Context, []float32, string) (asr.Hearing, error) { return s, nil }
func (s scripted) Free(context.Context) (asr.Reading, error)                    { return s[0], nil }
func (s scripted) Steer(_ context.Context, start asr.State, _ asr.Bounds) ([]asr.Reading, error) {
	if start == (anyWords{}) {
		return s[:1], nil
	}
	return s[1:], nil
}
func (s scripted) Close() {}

func (s scripted) Score(_ context.Context, texts []string) (float64, error) {
	if i := slices.IndexFunc(s, func(r asr.Reading) bool { return slices.Contains(texts, r.Text) }); i >= 0 {
		return s[i].LogProb, nil
	}
	return -99, nil
}

// script reads "text logprob text logprob …".
func script(t *testing.T, text string) (s scripted) {
	for pair := range slices.Chunk(strings.Fields(text), 2) {
		s = append(s, asr.Reading{Text: pair[0], LogProb: testenv.Must(strconv.ParseFloat(pair[1], 64))(t)})
	}
	return s
}

func TestWeighingReadings(t *testing.T) {
	u := understander(t)
	for name, c := range map[string]struct{ first, second, want string }{
		"a near miss is mended":                 {"一号机打航 -3 一号机返航 -4", "", "一号机返航"},
		"half a command is no rival":            {"一号机打航 -3 一号机去 -3 一号机返航 -4", "", "一号机返航"},
		"nor is another spelling":               {"一号机打航 -3 一号机返航 -4 1号机返航 -4", "", "一号机返航"},
		"a close rival":                         {"机号机返航 -3 七号机返航 -4 一号机返航 -4.5", "", ""},
		"a rival to the free reading":           {"一号机返航 -2 一号机返航吗 -4.8", "", ""},
		"even to a likely one":                  {"一号机返航 -0.5 一号机返航吗 -3", "", ""},
		"an unknown vehicle wins":               {"石七号机起飞 -3 十七号机起飞 -3 七号机起飞 -6", "", ""},
		"an unknown place is not bent":          {"一号机去化肥厂 -3 一号机去化工厂 -3.5", "", ""},
		"nor is one that the model completes":   {"一号机距离家村 -3 一号机去李家沟 -3", "", ""},
		"a place that sounds near is mended":    {"一号机去华波点 -3 一号机去滑坡点 -4", "", "一号机去滑坡点"},
		"so is one with a letter":               {"一号机去比区 -3 一号机去b区 -3", "", "一号机去b区"},
		"a number that lost its end":            {"一号机下降到一海 -3 一号机下降到一 -3", "", ""},
		"a syllable left unread":                {"拍摄二号机去东门 -4 派二号机去东门 -6", "", ""},
		"a negation is not lost":                {"一号机不药起飞 -4 一号机起飞 -4", "", ""},
		"too far from the free reading":         {"一号机打航 -0.5 一号机返航 -7", "", ""},
		"a small gap in noise":                  {"嗡嗡嗡嗡嗡 -15 一号机起飞 -12", "", ""},
		"steering never confirms":               {"确实 -3 确认 -2", "", ""},
		"a confirmation that may be a question": {"确认 -2 确认吗 -3", "", ""},

		"a sure first opinion needs no second":    {"一号机返航 -0.5", "二号机起飞 -0.5", "一号机返航"},
		"the second settles a doubt":              {"机号机返航 -3 七号机返航 -4 一号机返航 -4.5", "一号机返航 -1", "一号机返航"},
		"it cannot overrule a negation":           {"一号机不药起飞 -4", "一号机起飞 -0.5", ""},
		"nor drop half of what the first heard":   {"一号机返航，二号机打航 -5", "一号机返航 -3", ""},
		"two that differ":                         {"一号机上升十米 -2 一号机上升四米 -2.2", "一号机上升四米 -2 一号机上升十米 -2.4", ""},
		"it confirms what the first nearly heard": {"确人 -5", "确认 -1", "确认"},
		"and not what the first did not":          {"下降 -5", "确认 -1", ""},
	} {
		if u.engines = NewEngines(script(t, c.first)); c.second != "" {
			u.engines = NewEngines(script(t, c.first), script(t, c.second))
		}
		if m := testenv.Must(u.Speech(t.Context(), testenv.Silence(2*time.Second), nil))(t); m.Acts() != (c.want != "") || m.Acts() && m.Text != c.want {
			t.Errorf("%s: got %+v, want %q", name, m, c.want)
		}
	}
}

// fixedReading is a recogniser that cannot be steered.
type fixedReading string

func (f fixedReading) Recognise(context.Context, []float32, string) (asr.Reading, error) {
	return asr.Reading{Text: string(f)}, nil
}

func (fixedReading) Close() {}

func TestRecognisersThatCannotBeSteered(t *testing.T) {
	u := understander(t)
	for first, want := range map[string]string{"一号机返航": "一号机返航", "一号机打航": "一号机返航。", "一号机不药起飞": "一号机不药起飞"} {
		u.engines = NewEngines(fixedReading(first), fixedReading("一号机返航。"))
		if m := testenv.Must(u.Speech(t.Context(), testenv.Silence(time.Second), nil))(t); m.Text != want {
			t.Errorf("after %s: got %s, want %s", first, m.Text, want)
		}
	}
}

func TestAGlimpseSparesASecondReadingButNeverConfirms(t *testing.T) {
	u := understander(t)
	for glimpsed, want := range map[string]string{"一号机返航": "一号机返航", "确认": "确认吗"} {
		u.engines = NewEngines(fixedReading(glimpsed))
		_, glimpse, err := u.Glance(t.Context(), testenv.Silence(time.Second))
		testenv.Check(t, err)
		u.engines = NewEngines(fixedReading(glimpsed + "吗"))
		if m := testenv.Must(u.Speech(t.Context(), testenv.Silence(2*time.Second), glimpse))(t); m.Text != want {
			t.Errorf("got %s, want %s", m.Text, want)
		}
	}
}

func TestAGlanceInterruptsOtherRecognitionOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shared turns
		go func() {
			for range 2 {
				time.Sleep(time.Second)
				done := shared.interrupt()
				time.Sleep(time.Second)
				done()
			}
		}()
		began := time.Now()
		testenv.Check(t, shared.take(t.Context(), func(ctx context.Context) error {
			select {
			case <-ctx.Done():
			case <-time.After(10 * time.Second):
			}
			return ctx.Err()
		}))
		if took := time.Since(began); took != 12*time.Second {
			t.Errorf("it took %v", took)
		}
	})
}
