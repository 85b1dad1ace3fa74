package handler

import (
	"regexp"
	"slices"
	"strings"

	"voiced/internal/event"
	"voiced/internal/phrase"
)

var unspeakable = regexp.MustCompile("(?s:```.*?(```|$))" + `|\|.*\||https?://[!-~]+|[*#` + "`]+")

// VoiceReply speaks the replies that nothing else has, without their code, tables and links, and cut to maxChars.
// Read-backs, refusals, outcomes and alarms never depend on it.
func VoiceReply(maxChars int, say func(phrase.Line)) event.Handler {
	return func(e event.Event) error {
		if !e.Optional {
			return nil
		}
		switch text := shorten([]rune(strings.Join(strings.Fields(unspeakable.ReplaceAllString(e.Text, "")), " ")), maxChars); {
		case text == e.Text && e.Parts != nil: // these are in the phrase cache
			say(e.Parts)
		case text != "":
			say(phrase.Split(text))
		}
		return nil
	}
}

// shorten ends at a full stop where it can, because half of an instruction can mean its opposite.
func shorten(text []rune, maxChars int) string {
	if len(text) <= maxChars {
		return string(text)
	}
	for end, char := range slices.Backward(text[:maxChars]) {
		if strings.ContainsRune("。！？", char) {
			return string(text[:end+1])
		}
	}
	return string(text[:maxChars-1]) + "…"
}
