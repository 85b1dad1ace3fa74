package handler

import (
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"voiced/internal/event"
)

// Transcript prints the conversation. With no speaker, this is how the operator gets a read-back.
func Transcript(out io.Writer) event.Handler {
	return func(e event.Event) error {
		at := e.Time.Format(time.TimeOnly)
		if e.Heard != nil && e.Heard.Text != "" {
			_, _ = fmt.Fprintf(out, "%s 听到：%s\n", at, Printable(e.Heard.Text))
		}
		if e.Text != "" && (e.Alarm == nil || !e.Alarm.Known) {
			_, _ = fmt.Fprintf(out, "%s 回答：%s\n", at, Printable(e.Text))
		}
		return nil // with nobody reading, there is nobody to tell
	}
}

// Printable keeps text from moving a terminal's cursor or faking a line.
func Printable(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.In(char, unicode.Cc, unicode.Bidi_Control) {
			return ' '
		}
		return char
	}, text)
}
