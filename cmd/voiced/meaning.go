package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"voiced/internal/grammar"
	"voiced/internal/handler"
	"voiced/internal/intent"
)

func explain(m intent.Meaning) string {
	reason := map[intent.Why]string{
		intent.WhyNoSpeech: "there are no words", intent.WhyTooLong: fmt.Sprintf("it is longer than %d characters", grammar.MaxChars),
		intent.WhyNegated: "it is negated", intent.WhyQuestion: "it is a question", intent.WhyAcknowledged: "an acknowledgement does not confirm",
		intent.WhyUnknownVehicle: "the site has no such vehicle", intent.WhyUnknownPlace: "the site has no such place",
		intent.WhyDoubtfulNumber: "a number can be read more than one way", intent.WhyAmbiguous: "it can be read more than one way",
		intent.WhyIncomplete: "something is missing", intent.WhyUnsupported: "voiced cannot ask that of a vehicle",
		intent.WhyUnsure: "the recogniser is unsure", intent.WhyUnmatched: "no pattern accounts for every word",
	}[m.Why]
	if m.Words != "" {
		reason += ", at " + handler.Printable(m.Words)
	}
	return reason
}

func (o offlineOptions) print(m intent.Meaning) error {
	if *o.asJSON {
		return printJSON(os.Stdout, m)
	}
	lines := []string{handler.Printable(m.Text), fmt.Sprintf("  %s (route %s, by %s, %.1f ms)", m.Outcome, m.Route, m.By, m.Millis["total"])}
	if m.Why != "" {
		lines = append(lines, "  why: "+explain(m))
	}
	if m.Missing != "" {
		lines = append(lines, "  missing: "+string(m.Missing))
	}
	if m.Heard != "" {
		lines = append(lines, "  steered from: "+handler.Printable(m.Heard))
	}
	var parts []any
	for _, command := range m.Commands {
		parts = append(parts, command)
	}
	for _, record := range m.Records {
		parts = append(parts, record)
	}
	if m.Query != nil {
		parts = append(parts, m.Query)
	}
	if m.Site != nil {
		parts = append(parts, m.Site)
	}
	for _, part := range parts {
		encoded, err := json.Marshal(part)
		if err != nil {
			return err
		}
		lines = append(lines, "  "+string(encoded))
	}
	_, err := fmt.Println(strings.Join(lines, "\n"))
	return err
}
