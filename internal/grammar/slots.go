package grammar

import (
	"slices"
	"strconv"

	"voiced/internal/numeral"
	"voiced/internal/site"
)

const maxUnknownName = 10

// slots are the parts of a pattern that code fills.
var slots = map[string]func(m *matcher, at int) []match{
	"number":         (*matcher).number,
	"digit":          (*matcher).digit,
	"vehicle_number": (*matcher).vehicleNumber,
	"alias":          func(m *matcher, at int) []match { return m.aliases.find("alias", m, at) },
	"place":          func(m *matcher, at int) []match { return m.places.find("place", m, at) },
	"unknown_place":  (*matcher).unknownPlace,
	"a_not_a":        (*matcher).aNotA,
}

func (m *matcher) captured(name string, from, to int) []match {
	return []match{{end: to, captures: []capture{{name, spell(m.letters[from:to])}}}}
}

// continuesNumeral reports whether the letter at a position belongs to the same number as the one before.
func (m *matcher) continuesNumeral(at int) bool {
	if m.pausedAt(at) {
		return false
	}
	isPoint := func(at int) bool {
		return (m.letters[at].char == '点' || m.letters[at].char == '.') && !m.pausedAt(at) && !m.pausedAt(at+1) &&
			numeral.Is(m.letters[at-1].char) && numeral.Is(m.letters[at+1].char)
	}
	if m.letters[at].char == '千' && !m.pausedAt(at+1) && m.letters[at+1].char == '米' && m.letters[at-1].char != '万' {
		_, countsThousands := numeral.Digit(m.letters[at-1].char)
		return countsThousands && (at < 2 || !m.continuesNumeral(at-1)) // in 十五千米 the unit is 千米
	}
	return isPoint(at) || isPoint(at-1) || numeral.Is(m.letters[at].char) && numeral.Is(m.letters[at-1].char)
}

// numeralEnd is where the number that starts at a position ends. A number is never split: 十二 is not 十 and 二.
func (m *matcher) numeralEnd(at int) (end int, ok bool) {
	if at == len(m.letters) || !numeral.Is(m.letters[at].char) || m.continuesNumeral(at) {
		return 0, false
	}
	for end = at + 1; m.continuesNumeral(end); {
		end++
	}
	return end, true
}

func (m *matcher) number(at int) []match {
	if end, ok := m.numeralEnd(at); ok {
		return m.captured("number", at, end)
	}
	return nil
}

func (m *matcher) digit(at int) []match {
	if end, ok := m.numeralEnd(at); ok && end == at+1 {
		if _, isDigit := numeral.Digit(m.letters[at].char); isDigit {
			return m.captured("number", at, end)
		}
	}
	return nil
}

func (m *matcher) vehicleNumber(at int) []match {
	if at == len(m.letters) {
		return nil
	}
	if end, ok := m.numeralEnd(at); ok {
		if m.mayFollowTen(at, end) {
			return nil
		}
		return m.captured("vehicle_number", at, end)
	}
	if !m.pausedAt(at) && (numeral.Is(m.letters[at-1].char) || m.letters[at-1].sounds("shi")) {
		return nil
	}
	// One syllable may stand for a digit that it sounds like, as in 其号机.
	var matches []match
	for _, digit := range m.digits {
		if cost, ok := likeness(digit, m.letters[at]); ok && cost > 0 {
			matches = append(matches, match{at + 1, cost + costHomophone, []capture{{"vehicle_number", string(digit.char)}}, true})
		}
	}
	return matches
}

// mayFollowTen catches a recogniser's 是二号机 on a site that has a 十二号机.
func (m *matcher) mayFollowTen(at, end int) bool {
	if !m.heard || m.pausedAt(at) || !m.letters[at-1].sounds("shi") {
		return false
	}
	number, _ := numeral.Parse(spell(m.letters[at:end]))
	return slices.ContainsFunc(m.site.Vehicles, func(v site.Vehicle) bool { return strconv.Itoa(v.Number) == "1"+strconv.Itoa(int(number)) })
}

// aNotA matches a question such as 去不去 or 到没到.
func (m *matcher) aNotA(at int) []match {
	if l := m.letters[at:]; len(l) >= 3 && l[0].char == l[2].char && l[0].char != l[1].char && (l[1].char == '不' || l[1].char == '没') &&
		(at == 0 || m.letters[at-1].char != l[1].char) { // 不对不对 is none
		return []match{{end: at + 3}}
	}
	return nil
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
