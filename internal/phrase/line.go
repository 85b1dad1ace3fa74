// Package phrase holds everything that voiced says, in Chinese.
package phrase

import (
	"math"
	"slices"
	"strings"

	"voiced/internal/numeral"
	"voiced/internal/site"
)

// Line is speech in parts. Each part is a pause, or a phrase that is synthesised and cached on its own.
type Line []string

// The pauses.
const (
	Comma  = "，"
	Period = "。"
)

// String gives the line as it is printed.
func (l Line) String() string { return strings.Join(l, "") }

// sentence joins clauses with commas, leaving out empty ones.
func sentence(clauses ...Line) (line Line) {
	for _, clause := range clauses {
		if len(clause) > 0 {
			line = append(append(line, clause...), Comma)
		}
	}
	if len(line) > 0 {
		line[len(line)-1] = Period
	}
	return line
}

// Split cuts free text into parts at its punctuation.
func Split(text string) (line Line) {
	const longestPart = 30
	var part []rune
	flush := func(pause ...string) {
		if text := strings.TrimSpace(string(part)); text != "" {
			line = append(append(line, text), pause...)
		}
		part = nil
	}
	for _, char := range text {
		switch {
		case strings.ContainsRune("，、；：,;", char):
			flush(Comma)
		case strings.ContainsRune("。！!…\n", char):
			flush(Period)
		default:
			if part = append(part, char); char == '？' || len(part) == longestPart {
				flush()
			}
		}
	}
	flush()
	return line
}

func join(first string, rest ...Line) Line { return slices.Concat(append([]Line{{first}}, rest...)...) }

func amount(value float64, unit string) Line { return numeral.Amount(math.Round(value*100)/100, unit) }

func metres(value float64) Line { return amount(value, "米") }

// roughMetres is for a distance that voiced worked out, where more digits would only lengthen the read-back.
func roughMetres(value float64) Line {
	step := 1.0
	switch {
	case value >= 1000:
		step = 100
	case value >= 100:
		step = 10
	}
	return metres(math.Round(value/step) * step)
}

// Wording words things for one site.
type Wording struct{ Site *site.Site }

func (w Wording) vehicle(id string) string {
	v, known := w.Site.Vehicle(id)
	switch {
	case !known:
		return id
	case v.Kind == site.Dog:
		return numeral.Spell(float64(v.Number)) + "号机器狗"
	}
	return numeral.Spell(float64(v.Number)) + "号机"
}

func (w Wording) vehicles(ids []string) (line Line) {
	for i, id := range ids {
		if i > 0 {
			line = append(line, Comma)
		}
		line = append(line, w.vehicle(id))
	}
	return line
}

// about puts the vehicles' names before what is said of them.
func (w Wording) about(ids []string, parts ...string) Line { return append(w.vehicles(ids), parts...) }
