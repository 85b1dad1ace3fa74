package handler

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"voiced/internal/alarm"
	"voiced/internal/event"
	"voiced/internal/ledger"
	"voiced/internal/plan"
	"voiced/internal/site"
)

// NoticeTypes lists the types of notice.
func NoticeTypes() []string {
	return []string{"alarm", "record", "site", "command", "refusal", "outcome"}
}

// Notice is what headquarters is sent. One may arrive twice, with the same ID.
type Notice struct {
	ID   string    `json:"id"`
	Box  string    `json:"box"`
	Time time.Time `json:"time"`
	Type string    `json:"type"`
	// Text is what the operator was told.
	Text     string         `json:"text"`
	Vehicles []string       `json:"vehicles,omitempty"`
	Outcome  plan.Kind      `json:"outcome,omitempty"`
	Refusals []plan.Finding `json:"refusals,omitempty"`
	Alarm    *alarm.Alarm   `json:"alarm,omitempty"`
	Records  ledger.Book    `json:"records,omitempty"`
	Change   *site.Change   `json:"change,omitempty"`
}

// Notification queues a notice of each event of the wanted types, in every outbox.
func Notification(box string, types []string, outboxes ...func(any) error) event.Handler {
	return func(e event.Event) (err error) {
		for _, notice := range noticesOf(e) {
			if !slices.Contains(types, notice.Type) {
				continue
			}
			notice.ID, notice.Box, notice.Time, notice.Text = strings.ToLower(rand.Text()[:16]), box, e.Time, e.Text
			for _, put := range outboxes {
				err = errors.Join(err, put(notice))
			}
		}
		return err
	}
}

func noticesOf(e event.Event) (notices []Notice) {
	add := func(present bool, notice Notice) {
		if present {
			notices = append(notices, notice)
		}
	}
	add(e.Alarm != nil, Notice{Type: "alarm", Alarm: e.Alarm})
	add(len(e.Records) > 0, Notice{Type: "record", Records: e.Records})
	add(e.Change != nil, Notice{Type: "site", Change: e.Change})
	add(len(e.Sent) > 0, Notice{Type: "command", Vehicles: e.Sent})
	add(len(e.Refusals) > 0, Notice{Type: "refusal", Refusals: e.Refusals})
	if r := e.Report; r != nil {
		notices = append(notices, Notice{Type: "outcome", Vehicles: r.Vehicles, Outcome: r.Kind, Refusals: r.Findings})
	}
	return notices
}
