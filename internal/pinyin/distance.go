package pinyin

import (
	"slices"
	"strings"
	"unicode"
)

// Split undoes pinyin's spelling rules. The vowel of zhi, si and the like is "-i".
func (s Syllable) Split() (initial, final string) {
	for _, rule := range [][2]string{{"yu", "v"}, {"yi", "i"}, {"y", "i"}, {"wu", "u"}, {"w", "u"}} {
		if rest, ok := strings.CutPrefix(s.Sound, rule[0]); ok {
			return "", rule[1] + rest
		}
	}
	at := max(0, strings.IndexAny(s.Sound, "aeiouv"))
	initial, final = s.Sound[:at], s.Sound[at:]
	switch initial {
	case "j", "q", "x":
		if final[0] == 'u' {
			final = "v" + final[1:]
		}
	case "zh", "ch", "sh", "r", "z", "c", "s":
		if final == "i" {
			final = "-i"
		}
	}
	return initial, final
}

// Sounds that noise makes hard to tell apart. _ is no initial.
var (
	nearInitials = []string{"j q x", "z c s zh ch sh", "b p f m _", "d t l n", "g k h f", "l n m r _", "h _", "b d g", "p t k", "j _", "f s sh"}
	nearFinals   = []string{
		"a ai an ang", "ao ou ang o", "e en eng ei -i", "en an", "o uo ou u ong", "ei ui uei", "ei ai", "i in ing v", "i ie ian", "ian iang in",
		"iao iu iou", "ua uan uai uang", "uan un uen", "v ve van vn", "ve ie", "eng ong", "e uo",
	}
)

const unlike = 4

// Distance says how unlike two syllables are, tone aside: 0 for the same, 1 for a blur, 2 where the initial or the final
// is near, 3 where both are near or one is the same, and 4 otherwise.
func (s Syllable) Distance(other Syllable) int {
	switch {
	case s.Sound == other.Sound:
		return 0
	case s.Blurs(other):
		return 1
	}
	initial, final := s.Split()
	otherInitial, otherFinal := other.Split()
	return min(unlike, 1+apart(initial, otherInitial, nearInitials)+apart(final, otherFinal, nearFinals))
}

func apart(a, b string, groups []string) int {
	if a == b {
		return 0
	}
	has := func(group, sound string) bool {
		for member := range strings.SplitSeq(group, " ") {
			if member == sound || member == "_" && sound == "" {
				return true
			}
		}
		return false
	}
	if slices.ContainsFunc(groups, func(group string) bool { return has(group, a) && has(group, b) }) {
		return 1
	}
	return 2
}

// sound is a character and the ways of reading it.
type sound struct {
	char     rune
	readings []Syllable
}

func soundsOf(text string) (sounds []sound) {
	for _, char := range text {
		if unicode.IsLetter(char) || unicode.IsDigit(char) {
			sounds = append(sounds, sound{unicode.ToLower(char), Spoken(char)})
		}
	}
	return sounds
}

func (s sound) distance(other sound) int {
	if s.char == other.char {
		return 0
	}
	least := unlike
	for _, a := range s.readings {
		for _, b := range other.readings {
			least = min(least, a.Distance(b))
		}
	}
	return least
}

// Near reports whether text has a run of characters that are each within a distance of those of word.
func Near(word, text string, within int) bool {
	want, got := soundsOf(word), soundsOf(text)
	for at := 0; at+len(want) <= len(got); at++ {
		if slices.EqualFunc(want, got[at:at+len(want)], func(a, b sound) bool { return a.distance(b) <= within }) {
			return true
		}
	}
	return false
}

// Align matches the syllables of a text to those that were heard. Bent adds up how far, beyond a blur, each had to be bent,
// with the most for one that matches nothing. Unread counts the heard syllables that are left over.
func Align(text, heard string) (bent, unread int) {
	const skip = 3
	type cell struct{ cost, bent, unread int }
	want, got := soundsOf(text), soundsOf(heard)
	row := make([]cell, len(got)+1)
	for j := range row {
		row[j] = cell{j * skip, 0, j}
	}
	for _, s := range want {
		above := slices.Clone(row)
		for j := range row {
			row[j] = cell{above[j].cost + skip, above[j].bent + unlike, above[j].unread}
			if j == 0 {
				continue
			}
			if left := row[j-1]; left.cost+skip < row[j].cost {
				row[j] = cell{left.cost + skip, left.bent, left.unread + 1}
			}
			if distance, before := s.distance(got[j-1]), above[j-1]; before.cost+distance <= row[j].cost {
				row[j] = cell{before.cost + distance, before.bent + max(0, distance-1), before.unread}
			}
		}
	}
	return row[len(got)].bent, row[len(got)].unread
}
