// Package handler holds what is done with events once a turn is over, one handler to a file.
package handler

import (
	"regexp"
	"strings"

	"voiced/internal/event"
)

var unspeakable = regexp.MustCompile("(?s:```.*?(```|$))" + `|\|.*\||https?://[!-~]+|[*#` + "`]+")

// VoiceReply speaks the replies that nothing else has, without their code, tables and links, and cut to maxChars.
// Read-backs, refusals, outcomes and alarms never depend on it.
func VoiceReply(maxChars int, say func(text string)) func(event.Event) {
	return func(e event.Event) {
		if !e.Optional {
			return
		}
		text := []rune(strings.Join(strings.Fields(unspeakable.ReplaceAllString(e.Text, "")), " "))
		if len(text) > maxChars {
			text = append(text[:maxChars-1], '…')
		}
		if len(text) > 0 {
			say(string(text))
		}
	}
}
