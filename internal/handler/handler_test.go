package handler

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/alarm"
	"voiced/internal/event"
	"voiced/internal/intent"
	"voiced/internal/phrase"
	"voiced/internal/plan"
	"voiced/internal/testenv"
	"voiced/store"
)

func TestVoiceReply(t *testing.T) {
	for text, want := range map[string]string{
		"好的。": "好的。", "见https://example.com/a?b=1，谢谢": "见，谢谢", "前```go\nx := 1\n```后": "前后", "表\n|a|b|\n|1|2|\n完": "表 完",
		"一二三四五六七八九": "一二三四五六七。", "可以下水。除非水流很急。": "可以下水。", "```只有代码": "",
	} {
		got := ""
		handle := VoiceReply(8, func(line phrase.Line) { got += line.String() })
		testenv.Check(t, errors.Join(handle(event.Event{Text: "已经说过"}), handle(event.Event{Text: text, Optional: true})))
		if got != want {
			t.Errorf("%q: said %q, want %q", text, got, want)
		}
	}
}

func TestTranscriptKeepsTextAsText(t *testing.T) {
	var out strings.Builder
	testenv.Check(t, Transcript(&out)(event.Event{Heard: &intent.Meaning{Text: "a\x1b[2J\n00:00:00 回答：已发给"}, Text: "没听懂"}))
	if strings.Count(out.String(), "\n") != 2 || strings.Contains(out.String(), "\x1b") {
		t.Errorf("printed %q", out.String())
	}
}

func kept[T any](t *testing.T, table store.Table, handler func(Store) event.Handler, events ...event.Event) []T {
	incident := testenv.Must(store.OpenIncident(t.TempDir()))(t)
	defer func() { testenv.Check(t, incident.Close()) }()
	for _, e := range events {
		testenv.Check(t, handler(incident)(e))
	}
	return testenv.Must(store.Decode[T](testenv.Must(incident.After(table, 0, 100))(t)))(t)
}

func TestMemoryForgetsAfterItsRetention(t *testing.T) {
	now := time.Now()
	turns := kept[Turn](t, store.Turns, func(s Store) event.Handler { return Memory(s, time.Hour) },
		event.Event{Time: now.Add(-61 * time.Minute), Text: "旧"}, event.Event{Time: now.Add(-59 * time.Minute), Text: "新"}, event.Event{Time: now},
		event.Event{Time: now, Heard: &intent.Meaning{Text: "问"}, Spoken: true, Text: "答"})
	if !slices.Equal(turns, []Turn{{Reply: "新"}, {"问", true, "答"}}) {
		t.Errorf("kept %v", turns)
	}
}

func TestAnalyticsKeepsOnlyTheWordsThatWereMeantForVoicedAndMissed(t *testing.T) {
	heard := func(text, reply string, by intent.Tier, why intent.Why, ms float64) event.Event {
		return event.Event{Text: reply, Heard: &intent.Meaning{Text: text, By: by, Why: why, Millis: map[string]float64{"total": ms}}}
	}
	s := Summarise(kept[Use](t, store.Usage, Analytics, event.Event{Text: "一号机已接受"},
		heard("一号机起飞", "确认吗", intent.ByGrammar, "", 1), heard("溜达一圈", "没听懂", intent.ByNone, intent.WhyUnmatched, 2),
		heard("溜达一圈", "确认吗", intent.ByLLM, "", 900), heard("老张递绳子", "", intent.ByNone, intent.WhyUnmatched, 3)))
	if s.Turns != 4 || s.Tiers["none"] != 2 || s.Latency["text"] != (Latency{2, 900}) || !slices.Equal(s.Missed, []Miss{{"溜达一圈", 2}}) {
		t.Errorf("got %+v", s)
	}
}

func TestNotificationSendsTheWantedTypesToEveryOutbox(t *testing.T) {
	var got []string
	handle := Notification("east", []string{"alarm", "outcome"}, func(any) error { return errors.New("full") }, func(value any) error {
		notice, _ := value.(Notice)
		got = append(got, notice.Box+" "+notice.Type+" "+notice.Text)
		return nil
	})
	testenv.Check(t, handle(event.Event{Text: "已发给", Sent: []string{"uav-1"}}))
	testenv.WantError(t, handle(event.Event{Text: "失联", Alarm: &alarm.Alarm{Kind: alarm.Silent}}), "full")
	testenv.WantError(t, handle(event.Event{Text: "已到达", Report: &plan.Report{Kind: plan.Done}}), "full")
	if !slices.Equal(got, []string{"east alarm 失联", "east outcome 已到达"}) {
		t.Errorf("sent %q", got)
	}
}
