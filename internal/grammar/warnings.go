package grammar

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"voiced/internal/intent"
	"voiced/internal/numeral"
)

// Warnings lists the site's names that speech cannot tell from each other, or from an order.
func (g *Grammar) Warnings() []string { return g.warnings() }

func (g *Grammar) findWarnings() (warnings []string) {
	bySound := map[string]name{}
	for _, index := range []nameIndex{g.aliases, g.places} {
		for _, key := range slices.Sorted(maps.Keys(index)) {
			for _, n := range index[key] {
				sound := soundOf(n.letters)
				other, taken := bySound[sound]
				switch {
				case !taken:
					bySound[sound] = n
				case other.means != n.means:
					warnings = append(warnings, fmt.Sprintf("%s and %s sound alike; rename one, or give it an alias", spell(other.letters), spell(n.letters)))
				}
				if !taken && g.soundsLikeAnOrder(n) {
					warnings = append(warnings, fmt.Sprintf("%s sounds like an order; rename it", spell(n.letters)))
				}
			}
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

func soundOf(letters []letter) string {
	var sounds []string
	for _, l := range letters {
		switch digit, isDigit := numeral.Digit(l.char); {
		case isDigit && len(l.readings) == 0:
			sounds = append(sounds, fmt.Sprint(digit))
		case len(l.readings) == 0:
			sounds = append(sounds, string(l.char))
		case l.isNumeral:
			sounds = append(sounds, l.readings[0].Sound)
		default:
			sounds = append(sounds, l.readings[0].Blurred())
		}
	}
	return strings.Join(sounds, " ")
}

func (g *Grammar) soundsLikeAnOrder(n name) bool {
	const longestVerb = 2
	if len(n.letters) > longestVerb {
		return false
	}
	m := g.newMatcher(sentence{letters: n.letters}, true)
	return slices.ContainsFunc([]string{string(intent.Takeoff), string(intent.Return), string(intent.Land), string(intent.Hold), "confirm_word"},
		func(rule string) bool { return len(m.whole(rule)) > 0 })
}
