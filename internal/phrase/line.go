// Package phrase holds everything that voiced says, in Chinese.
package phrase

import (
	"math"
	"slices"
	"strings"
	"time"

	"voiced/internal/numeral"
	"voiced/internal/site"
)

// Line is speech in parts. Each part is a pause, or a phrase that is synthesised and cached on its own.
type Line []string

// The pauses.
const (
	Comma  = "，"
	Period = "。"
	// Beat slows speech down, and is not printed.
	Beat = "\t"
)

// String gives the line as it is printed.
func (l Line) String() string { return strings.ReplaceAll(strings.Join(l, ""), Beat, "") }

// sentence joins clauses with commas, leaving out empty ones.
func sentence(clauses ...Line) (line Line) {
	for _, clause := range clauses {
		if clause = slices.DeleteFunc(slices.Clone(clause), func(part string) bool { return part == "" }); len(clause) > 0 {
			line = append(append(line, clause...), Comma)
		}
	}
	if len(line) > 0 {
		line[len(line)-1] = Period
	}
	return line
}

// withoutEnd drops a closing pause, so that a line can be a clause.
func withoutEnd(line Line) Line {
	if last := len(line) - 1; last >= 0 && (line[last] == Period || line[last] == Comma) {
		return line[:last]
	}
	return line
}

// MaxListed is as many things as a listener can take in.
const MaxListed = 6

// listed words the first few items, and counts the others with a measure word.
func listed[T any](items []T, measure string, words func(T) Line) (line Line) {
	for _, item := range items[:min(len(items), MaxListed)] {
		line = append(line, words(item)...)
	}
	return append(line, Others(len(items)-MaxListed, measure)...)
}

// Others counts what an answer leaves out, if anything.
func Others(count int, measure string) Line {
	if count <= 0 {
		return nil
	}
	return sentence(slices.Concat(Line{"另外还有"}, amount(float64(count), ""), Line{measure}))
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

// span gives a length of time as roughly as a person would.
func span(d time.Duration) Line {
	switch {
	case d < 57*time.Second:
		return amount(max(5, math.Round(d.Seconds()/5)*5), "秒")
	case d < 100*time.Minute:
		return append(amount(math.Round(d.Minutes()), ""), "分钟")
	}
	return append(amount(math.Round(d.Hours()), ""), "小时")
}

func percent(value float64) Line { return join("百分之", Line{numeral.Spell(math.Round(value))}) }

// Wording words things for one site.
type Wording struct{ Site *site.Site }

func (w Wording) vehicle(id string) string { return w.Site.Spoken(id) }

func (w Wording) vehicles(ids []string) (line Line) {
	for i, id := range ids {
		if i > 0 {
			line = append(line, Comma)
		}
		line = append(line, w.vehicle(id))
	}
	return line
}

// someVehicles is for an answer, which need not name them all.
func (w Wording) someVehicles(ids []string) Line {
	if len(ids) <= MaxListed {
		return w.vehicles(ids)
	}
	return slices.Concat(w.vehicles(ids[:MaxListed]), Line{"等"}, amount(float64(len(ids)), ""), Line{"台"})
}

// about puts the vehicles' names before what is said of them.
func (w Wording) about(ids []string, parts ...string) Line { return append(w.vehicles(ids), parts...) }
