package handler

import (
	"time"

	"voiced/internal/event"
	"voiced/store"
)

// maxTurns bounds the memory even when the clock is wrong.
const maxTurns = 200_000

// Turn is a row of store.Turns: something that voiced said, and what it had heard.
type Turn struct {
	Heard  string `json:"heard,omitempty"`
	Spoken bool   `json:"spoken,omitempty"`
	Reply  string `json:"reply,omitempty"`
}

// Memory keeps the conversation for as long as retention.
func Memory(s Store, retention time.Duration) event.Handler {
	return func(e event.Event) error {
		turn := Turn{Spoken: e.Spoken, Reply: e.Text}
		if e.Heard != nil {
			turn.Heard = e.Heard.Text
		}
		if turn.Heard == "" && turn.Reply == "" {
			return nil
		}
		return keep(s, store.Turns, e.Time, turn, func(row store.Row, newer int) bool { return newer >= maxTurns || e.Time.Sub(row.Time) > retention })
	}
}
