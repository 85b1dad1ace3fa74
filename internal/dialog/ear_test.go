package dialog

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"voiced/internal/asr"
	"voiced/internal/listen"
	"voiced/internal/testenv"
	"voiced/internal/understand"
)

// unsureRecogniser reads any audio as the same doubtful words, and counts how often it is asked.
type unsureRecogniser struct {
	words string
	asked atomic.Int32
}

func (r *unsureRecogniser) Recognise(context.Context, []float32, string) (asr.Reading, error) {
	r.asked.Add(1)
	return asr.Reading{Text: r.words, LogProb: -9}, nil
}

func (r *unsureRecogniser) Close() {}

func TestOnlyTheBoxsOwnWordsGoWithoutASecondOpinion(t *testing.T) {
	for name, c := range map[string]struct {
		audible             string
		keyed, spokeOnAfter bool
		want                int32
	}{
		"an echo":               {audible: "等待超时，指令已作废"},
		"other words":           {audible: "二号机已到达", want: 1},
		"a quiet box":           {want: 1},
		"the key":               {audible: "等待超时，指令已作废", keyed: true, want: 1},
		"speech after the echo": {audible: "等待超时，指令已作废", spokeOnAfter: true, want: 1},
	} {
		s, first, second := testenv.Site(t), &unsureRecogniser{words: "等待超市指令已作废"}, &unsureRecogniser{}
		understander := testenv.Must(understand.New(s, understand.NewEngines(first, second)))(t)
		ear := (&room{audible: c.audible}).open(t, s, understander).NewEar(t.Context())
		u := listen.Utterance{Samples: testenv.Silence(2 * time.Second), Keyed: c.keyed, SpeechTo: time.Now().Add(-listen.Pause)}
		u.QuietFrom = len(u.Samples)
		ear.Begin(c.keyed)
		ear.Paused(u)
		if ear.Wait(); c.spokeOnAfter {
			u.SpeechTo, u.QuietFrom = time.Now().Add(time.Second), 0
		}
		ear.End(u)
		if ear.Wait(); second.asked.Load() != c.want {
			t.Errorf("%s: %d second opinions, want %d", name, second.asked.Load(), c.want)
		}
	}
}
