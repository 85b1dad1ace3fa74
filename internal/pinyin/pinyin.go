// Package pinyin says how Chinese characters sound.
package pinyin

import (
	"strings"
	"unicode"

	library "github.com/mozillazg/go-pinyin"
	"golang.org/x/text/unicode/norm"
)

// Syllable is a sound in pinyin, with ü written v.
type Syllable struct {
	Sound string
	Tone  int // 1 to 4, or 0 for the neutral tone
}

// Parse reads a syllable such as "hang2".
func Parse(text string) Syllable {
	if last := text[len(text)-1]; last >= '1' && last <= '4' {
		return Syllable{text[:len(text)-1], int(last - '0')}
	}
	return Syllable{Sound: text}
}

// Of returns a character's everyday readings, the commonest first, or nothing if it is not Chinese.
func Of(char rune) []Syllable {
	// The library's other readings include archaic ones, which would make unlike words match.
	var readings []Syllable
	for text := range strings.FieldsSeq(polyphones[char]) {
		readings = append(readings, Parse(text))
	}
	if marked, _, _ := strings.Cut(library.PinyinDict[int(char)], ","); readings == nil && marked != "" {
		return []Syllable{unmark(marked)}
	}
	return readings
}

// unmark reads a syllable such as "háng". The library's own conversion is far slower.
func unmark(marked string) (s Syllable) {
	const toneMarks, diaeresis = "\u0304\u0301\u030c\u0300", '\u0308' // each of two bytes
	var sound []byte
	for _, char := range norm.NFD.String(marked) {
		switch at := strings.IndexRune(toneMarks, char); {
		case at >= 0:
			s.Tone = at/2 + 1
		case char == diaeresis:
			sound[len(sound)-1] = 'v'
		case char <= unicode.MaxASCII:
			sound = append(sound, byte(char))
		}
	}
	s.Sound = string(sound)
	return s
}

// Spoken is Of, with the sounds of the Latin letters that name areas, as in A区.
func Spoken(char rune) []Syllable {
	switch unicode.ToLower(char) {
	case 'a':
		return []Syllable{{"ei", 1}, {"ai", 1}}
	case 'b':
		return []Syllable{{"bi", 4}}
	}
	return Of(char)
}

// Blurred merges the sounds that southern accents and recognisers confuse:
// zh, ch and sh with z, c and s; n with l; and final -ng with -n.
func (s Syllable) Blurred() string {
	initial, final := s.blurred()
	return string(initial) + final
}

// Blurs reports whether two syllables are the same once blurred.
func (s Syllable) Blurs(other Syllable) bool {
	initial, final := s.blurred()
	otherInitial, otherFinal := other.blurred()
	return initial == otherInitial && final == otherFinal
}

func (s Syllable) blurred() (first byte, rest string) {
	first, rest = s.Sound[0], strings.TrimSuffix(strings.TrimPrefix(s.Sound[1:], "h"), "g")
	if first == 'n' {
		first = 'l'
	}
	return first, rest
}

// Resemblance is the share, from 0 to 1, of the Chinese syllables of part that occur in whole in the same order.
func Resemblance(part, whole string) float64 {
	a, b := blurredSounds(part), blurredSounds(whole)
	if len(a) == 0 {
		return 0
	}
	common := make([]int, len(b)+1)
	for _, sound := range a {
		diagonal := 0
		for j, other := range b {
			if sound == other {
				diagonal++
			}
			diagonal, common[j+1] = common[j+1], max(diagonal, common[j], common[j+1])
		}
	}
	return float64(common[len(b)]) / float64(len(a))
}

func blurredSounds(text string) (sounds []string) {
	for _, char := range text {
		if readings := Of(char); len(readings) > 0 {
			sounds = append(sounds, readings[0].Blurred())
		}
	}
	return sounds
}
