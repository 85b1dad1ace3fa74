package understand

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/asr"
	"voiced/internal/testenv"
)

func TestJudgingSteeredReadings(t *testing.T) {
	u := understander(t)
	r := func(text string, logProb, strain float64) asr.Reading {
		return asr.Reading{Text: text, LogProb: logProb, Strain: strain}
	}
	for name, c := range map[string]struct {
		free    asr.Reading
		steered []asr.Reading
		want    string
	}{
		"a near miss is mended":               {r("一号机打航", -3, 0), []asr.Reading{r("一号机返航", -4, 2)}, "一号机返航"},
		"half a command is no rival":          {r("一号机打航", -3, 0), []asr.Reading{r("一号机去", -3, 1), r("一号机返航", -4, 2)}, "一号机返航"},
		"nor is another spelling":             {r("一号机打航", -3, 0), []asr.Reading{r("一号机返航", -4, 2), r("1号机返航", -4, 2)}, "一号机返航"},
		"a close rival":                       {r("机号机返航", -3, 0), []asr.Reading{r("七号机返航", -4, 2), r("一号机返航", -5, 2)}, ""},
		"a rival to the free reading":         {r("一号机返航", -2, 0), []asr.Reading{r("一号机返航吗", -3.8, 1)}, ""},
		"an unknown vehicle wins":             {r("石七号机起飞", -3, 0), []asr.Reading{r("十七号机起飞", -3, 0), r("七号机起飞", -6, 3)}, ""},
		"an unknown place is not bent":        {r("一号机去化肥厂", -3, 0), []asr.Reading{r("一号机去化工厂", -6, 3.5)}, ""},
		"nor is one that the model completes": {r("一号机距离家村", -3, 0), []asr.Reading{r("一号机去李家沟", -4, 1)}, ""},
		"a place that sounds near is mended":  {r("一号机去华波点", -3, 0), []asr.Reading{r("一号机去滑坡点", -4, 1)}, "一号机去滑坡点"},
		"a number that lost its end":          {r("一号机下降到一海", -3, 0), []asr.Reading{r("一号机下降到一", -4, 1)}, ""},
		"a negation is not lost":              {r("一号机不药起飞", -4, 0), []asr.Reading{r("一号机起飞", -4, 1)}, ""},
		"too far from the free reading":       {r("一号机打航", -0.5, 0), []asr.Reading{r("一号机返航", -5.8, 2)}, ""},
		"a small gap in noise":                {r("嗡嗡嗡嗡嗡", -15, 0), []asr.Reading{r("一号机起飞", -12, 1)}, ""},
		"steering never confirms":             {r("确实", -3, 0), []asr.Reading{r("确认", -2, 0)}, ""},
	} {
		got := u.judgeSteered(c.free, c.steered, testenv.Silence(2*time.Second))
		if acts := u.grammar.ParseHeard(got.text).Acts() && !got.doubtful; acts != (c.want != "") || acts && got.text != c.want {
			t.Errorf("%s: got %+v, want %q", name, got, c.want)
		}
	}
}

// fixedReading is a recogniser that cannot be steered.
type fixedReading string

func (f fixedReading) Recognise(context.Context, []float32, string) (asr.Reading, error) {
	return asr.Reading{Text: string(f)}, nil
}

func (fixedReading) Close() {}

func TestASecondOpinionIsTakenOnlyWhenTheFirstIsUnsure(t *testing.T) {
	u := understander(t)
	for first, want := range map[string]string{"一号机返航": "一号机返航", "一号机打航": "二号机起飞", "一号机不药起飞": "一号机不药起飞"} {
		u.engines.recognisers = []asr.Recogniser{fixedReading(first), fixedReading("二号机起飞")}
		if m := testenv.Must(u.Speech(t.Context(), testenv.Silence(time.Second)))(t); m.Text != want {
			t.Errorf("after %s: got %s, want %s", first, m.Text, want)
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
