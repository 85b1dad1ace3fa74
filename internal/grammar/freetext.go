package grammar

import (
	"slices"
	"strings"
	"unicode"
)

const (
	maxUnknownName = 10
	maxWords       = 12
	maxLabel       = 6
	maxNewName     = 10
)

// takesAnything reports whether a slot matches text that the grammar does not know.
func takesAnything(slot string) bool {
	return slices.Contains([]string{"unknown_place", "words", "label", "any_label", "note", "name"}, slot)
}

// unknownPlace takes any few words, so that voiced can say which name it does not know.
func (m *matcher) unknownPlace(at int) (matches []match) {
	for end := at + 2; end <= min(len(m.letters), at+maxUnknownName) && !m.letters[end-1].paused; end++ {
		found := m.captured("unknown_place", at, end)[0]
		found.cost = costAnyWords + costBlurred*(end-at)
		matches = append(matches, found)
	}
	return matches
}

// words takes a few characters with no pause or digit among them, and keeps nothing.
func (m *matcher) words(at int) (matches []match) {
	for end := at + 1; end <= min(len(m.letters), at+maxWords); end++ {
		if end > at+1 && m.letters[end-1].paused || unicode.IsDigit(m.letters[end-1].char) {
			break
		}
		matches = append(matches, match{end: end, cost: costBlurred * (end - at + 1)})
	}
	return matches
}

// label takes the name of an expense as it was written.
func (m *matcher) label(rule string, at int) (matches []match) {
	for _, found := range m.exact.from(rule, at) {
		name := m.letters[at:found.end]
		plausible := len(name) >= 2 && len(name) <= maxLabel && !strings.ContainsAny(spell(name), moodMarks) &&
			!slices.ContainsFunc(name, func(l letter) bool { return l.isNumeral })
		if found.cost == 0 || plausible {
			found.captures = []capture{{"label", string(m.chars[m.letters[at].offset : m.letters[found.end-1].offset+1])}}
			matches = append(matches, found)
		}
	}
	return matches
}

// newName takes all that is left as the name of a place. A question or a report about marking one is no name.
func (m *matcher) newName(at int) []match {
	rest := m.letters[at:]
	for _, closing := range []string{"完毕", "吧"} {
		if strings.HasSuffix(spell(rest), closing) {
			rest = rest[:len(rest)-len([]rune(closing))]
		}
	}
	if len(rest) < 2 || len(rest) > maxNewName || slices.ContainsFunc(rest[1:], func(l letter) bool { return l.paused }) ||
		strings.ContainsAny(spell(rest), "不没吗嘛么呢了哪啥") || strings.Contains(spell(rest), "禁飞") {
		return nil
	}
	return []match{{end: len(m.letters), cost: costBlurred * len(rest), captures: []capture{{"name", strings.ToUpper(spell(rest))}}}}
}

// note takes all that is left, as it was written, less a closing full stop.
func (m *matcher) note(at int) []match {
	if len(m.letters)-at < 2 {
		return nil
	}
	text := string(m.chars[m.letters[at].offset:])
	if at > 0 {
		text = string(m.chars[m.letters[at-1].offset+1:])
	}
	text = strings.TrimFunc(text, func(char rune) bool { return unicode.IsSpace(char) || strings.ContainsRune("，,。：:、！!", char) })
	return []match{{end: len(m.letters), cost: costBlurred * (len(m.letters) - at), captures: []capture{{"note", text}}}}
}
