package grammar

import (
	"regexp"
	"slices"

	"voiced/internal/numeral"
)

var (
	arabicRun  = regexp.MustCompile(`[0-9]+`)
	chineseRun = regexp.MustCompile(`[零一二两三四五六七八九十百千]+`)
)

// name is one spelling of a place or an alias.
type name struct {
	letters []letter
	means   string
}

// nameIndex finds names by how they begin.
type nameIndex map[string][]name

func (index nameIndex) add(spellings [][]letter, means string) {
	for _, letters := range spellings {
		for _, key := range indexKeys(letters[0]) {
			index[key] = append(index[key], name{letters, means})
		}
	}
}

// spellingsOf writes a name's numbers either way, so that 2号桥 is 二号桥.
func spellingsOf(text string) (all [][]letter) {
	plain := spell(readSentence(text).letters)
	spellings := []string{
		text,
		arabicRun.ReplaceAllStringFunc(plain, func(digits string) string {
			value, _ := numeral.Parse(digits)
			return numeral.Spell(value)
		}),
		chineseRun.ReplaceAllStringFunc(plain, func(words string) string {
			if value, ok := numeral.Parse(words); ok {
				return formatNumber(value)
			}
			return words
		}),
	}
	for i, spelling := range spellings {
		if slices.Contains(spellings[:i], spelling) {
			continue
		}
		if letters := readSentence(spelling).letters; len(letters) > 0 {
			all = append(all, letters)
		}
	}
	return all
}

func indexKeys(first letter) (keys []string) {
	if digit, ok := numeral.Digit(first.char); ok {
		keys = append(keys, formatNumber(float64(digit)))
	}
	for _, reading := range first.readings {
		if key := reading.Blurred(); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		keys = append(keys, string(first.char))
	}
	return keys
}

func (index nameIndex) find(slot string, m *matcher, at int) (matches []match) {
	if at == len(m.letters) || m.continuesNumeral(at) {
		return nil
	}
	for _, key := range indexKeys(m.letters[at]) {
		for _, candidate := range index[key] {
			if found, ok := m.wordAt(candidate.letters, at, false); ok && !m.continuesNumeral(found.end) {
				found.captures = []capture{{slot, candidate.means}}
				matches = keep(matches, found)
			}
		}
	}
	if m.heard {
		levelRivals(matches)
	}
	return matches
}

// levelRivals makes names that fit the same syllables cost the same, because a recogniser's choice of characters proves nothing.
func levelRivals(matches []match) {
	for i := range matches {
		for _, other := range matches {
			if other.end == matches[i].end {
				matches[i].cost = min(matches[i].cost, other.cost)
			}
		}
	}
}
