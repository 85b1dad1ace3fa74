package handler

import (
	"strings"
	"testing"

	"voiced/internal/event"
	"voiced/internal/intent"
)

func TestVoiceReply(t *testing.T) {
	for text, want := range map[string]string{
		"好的。": "好的。", "见https://example.com/a?b=1，谢谢": "见，谢谢", "前```go\nx := 1\n```后": "前后", "表\n|a|b|\n|1|2|\n完": "表 完",
		"一二三四五六七八九": "一二三四五六七…", "```只有代码": "",
	} {
		got := ""
		handle := VoiceReply(8, func(text string) { got += text })
		handle(event.Event{Text: "已经说过"})
		if handle(event.Event{Text: text, Optional: true}); got != want {
			t.Errorf("%q: said %q, want %q", text, got, want)
		}
	}
}

func TestTranscriptKeepsTextAsText(t *testing.T) {
	var out strings.Builder
	Transcript(&out)(event.Event{Heard: &intent.Meaning{Text: "a\x1b[2J\n00:00:00 回答：已发给"}, Text: "没听懂"})
	if strings.Count(out.String(), "\n") != 2 || strings.Contains(out.String(), "\x1b") {
		t.Errorf("printed %q", out.String())
	}
}
