package grammar

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"voiced/internal/numeral"
	"voiced/internal/pinyin"
)

// letter is one character of a sentence or a pattern, with its sound.
type letter struct {
	char     rune
	readings []pinyin.Syllable
	// paused is set when punctuation comes before it.
	paused    bool
	isNumeral bool
	// offset is its index in the sentence's characters.
	offset int
}

// sentence is text reduced to what can be spoken.
type sentence struct {
	chars      []rune
	letters    []letter
	questioned bool
	quoted     bool
}

// Traditional characters need no table to match by sound. These are the ones that must match exactly.
const (
	traditional = "確認執兩萬億點負貳陸參鉤別沒嗎麼請幫給煩趕緊馬現個這來畢對錯說後著見號機飛動幾裡裏誰會經當時為銷廢聽嘍囉喲獵記錄樣還過體繼續並將從於與邊處進電車場費課產業務無準許須話難離遠圍區東報狀態誤啟開關閉剛隊長"
	simplified  = "确认执两万亿点负贰陆叁钩别没吗么请帮给烦赶紧马现个这来毕对错说后着见号机飞动几里里谁会经当时为销废听喽啰哟猎记录样还过体继续并将从于与边处进电车场费课产业务无准许须话难离远围区东报状态误启开关闭刚队长"
)

func readSentence(text string) sentence {
	s := sentence{chars: []rune(text)}
	paused, spaced := false, false
	for offset, original := range s.chars {
		for _, char := range strings.ToLower(norm.NFKC.String(string(original))) {
			switch {
			case unicode.Is(unicode.Cf, char), char == ',' && s.groupsThousands(offset):
			case unicode.IsSpace(char):
				spaced = true
			case isPause(char) && (char != '.' || !s.isDecimalPoint(offset)):
				paused = true
				s.questioned = s.questioned || char == '?'
				s.quoted = s.quoted || strings.ContainsRune(`"“”「」『』‘’`, char)
			default:
				l := newLetter(char)
				// A space matters only where it keeps two numbers apart.
				parts := spaced && len(s.letters) > 0 && l.isNumeral && s.letters[len(s.letters)-1].isNumeral
				l.offset, l.paused = offset, paused || parts
				s.letters, paused, spaced = append(s.letters, l), false, false
			}
		}
	}
	return s
}

// isPause leaves out the marks that can change a number, such as the minus sign.
func isPause(char rune) bool {
	return (unicode.IsPunct(char) || char == '~') && !strings.ContainsRune("-%/'′", char)
}

func (s sentence) isDigitAt(offset int) bool {
	return offset >= 0 && offset < len(s.chars) && unicode.IsDigit(s.chars[offset])
}

func (s sentence) isDecimalPoint(offset int) bool { return s.isDigitAt(offset + 1) }

func (s sentence) groupsThousands(offset int) bool {
	return s.chars[offset] == ',' && s.isDigitAt(offset-1) &&
		s.isDigitAt(offset+1) && s.isDigitAt(offset+2) && s.isDigitAt(offset+3) &&
		!s.isDigitAt(offset+4) && !s.isDigitAt(offset-4)
}

func newLetter(char rune) letter {
	if at := strings.IndexRune(traditional, char); at >= 0 {
		char = []rune(simplified[at : at+len(string(char))])[0]
	}
	if char == '°' {
		char = '度'
	}
	return letter{char: char, readings: pinyin.Spoken(char), isNumeral: numeral.Is(char)}
}

func spell(letters []letter) string {
	var text strings.Builder
	for _, l := range letters {
		text.WriteRune(l.char)
	}
	return text.String()
}

// What a match costs. The cheapest reading of a sentence wins.
const (
	costFiller    = 1
	costHomophone = 2
	costOtherTone = 3
	costBlurred   = 5
	costAnyWords  = 30
)

// moodMarks negate, question or report. Taking one for another word would turn 全不起飞 into 全部起飞.
const moodMarks = "不别没勿莫甭未否禁吗嘛么呢了"

// likeness is the cost of taking got for want, or false if they are different words.
func likeness(want, got letter) (cost int, ok bool) {
	if want.char == got.char {
		return 0, true
	}
	wantsNumeral, gotNumeral := want.isNumeral, got.isNumeral
	if wantsNumeral && gotNumeral {
		wantDigit, isDigit := numeral.Digit(want.char)
		gotDigit, alsoDigit := numeral.Digit(got.char)
		return 0, isDigit && alsoDigit && wantDigit == gotDigit
	}
	for _, a := range want.readings {
		for _, b := range got.readings {
			switch {
			case a == b:
				return costHomophone, !strings.ContainsRune(moodMarks, got.char)
			case a.Sound == b.Sound:
				cost = costOtherTone
			case cost == 0 && !wantsNumeral && !gotNumeral && a.Blurs(b): // 四 must never pass for 十
				cost = costBlurred
			}
		}
	}
	return cost, cost > 0 && !strings.ContainsRune(moodMarks, got.char)
}

// wordAt matches a word at a position, with no pause inside it.
func (s sentence) wordAt(word []letter, at int, exact bool) (match, bool) {
	found := match{end: at + len(word)}
	if found.end > len(s.letters) {
		return found, false
	}
	for i, want := range word {
		got := s.letters[at+i]
		if i > 0 && got.paused && !want.paused || exact && got.char != want.char {
			return found, false
		}
		cost, ok := likeness(want, got)
		if !ok {
			return found, false
		}
		found.cost, found.loose = found.cost+cost, found.loose || cost > costHomophone
	}
	return found, true
}

func (l letter) sounds(sound string) bool {
	return slices.ContainsFunc(l.readings, func(s pinyin.Syllable) bool { return s.Sound == sound })
}
