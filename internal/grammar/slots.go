package grammar

import (
	"slices"
	"strconv"
	"strings"

	"voiced/internal/numeral"
	"voiced/internal/site"
)

// slot is a part of a pattern that code fills.
type slot func(m *matcher, at int) []match

// slotNamed returns nil for a name that is not a slot's.
func slotNamed(name string) slot {
	switch name {
	case "number":
		return (*matcher).number
	case "digit":
		return (*matcher).digit
	case "vehicle_number":
		return (*matcher).vehicleNumber
	case "call_sign":
		return (*matcher).callSign
	case "alias":
		return func(m *matcher, at int) []match { return m.aliases.find("alias", m, at) }
	case "place":
		return func(m *matcher, at int) []match { return m.places.find("place", m, at) }
	case "unknown_place":
		return (*matcher).unknownPlace
	case "a_not_a":
		return (*matcher).aNotA
	case "words":
		return (*matcher).words
	case "label":
		return func(m *matcher, at int) []match { return m.label("expense_name", at) }
	case "any_label":
		return func(m *matcher, at int) []match { return m.label("any_name", at) }
	case "name":
		return (*matcher).newName
	case "note":
		return (*matcher).note
	}
	return nil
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
			m.letters[at-1].isNumeral && m.letters[at+1].isNumeral
	}
	if m.letters[at].char == '千' && !m.pausedAt(at+1) && m.letters[at+1].char == '米' && m.letters[at-1].char != '万' {
		_, countsThousands := numeral.Digit(m.letters[at-1].char)
		return countsThousands && (!m.continuesNumeral(at-1) || strings.ContainsRune("万零", m.letters[at-2].char)) // in 十五千米 the unit is 千米
	}
	return isPoint(at) || isPoint(at-1) || m.letters[at].isNumeral && m.letters[at-1].isNumeral
}

// numeralEnd is where the number that starts at a position ends. A number is never split: 十二 is not 十 and 二.
func (m *matcher) numeralEnd(at int) (end int, ok bool) {
	if at == len(m.letters) || !m.letters[at].isNumeral || m.continuesNumeral(at) {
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
	if !m.pausedAt(at) && (m.letters[at-1].isNumeral || m.letters[at-1].sounds("shi")) {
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

// callSign takes a vehicle's number with no 号, if it opens a phrase in radio digits: 洞拐.
func (m *matcher) callSign(at int) []match {
	if end, ok := m.numeralEnd(at); ok && m.pausedAt(at) && end-at == 2 && numeral.IsRadio(spell(m.letters[at:end])) {
		return m.captured("vehicle_number", at, end)
	}
	return nil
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
