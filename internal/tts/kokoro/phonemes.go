package kokoro

import (
	"strings"
	"unicode"

	"voiced/internal/numeral"
	"voiced/internal/pinyin"
)

// phonemes spells text in the IPA that Kokoro's Mandarin speakers were trained on.
func phonemes(text string) string {
	chars := []rune(text)
	var out strings.Builder
	for i, char := range chars {
		if syllable, ok := readingAt(chars, i); ok {
			out.WriteString(transcribe(syllable))
		} else {
			out.WriteString(otherSymbol(char))
		}
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

// wordReadings are the words in which a character departs from its commonest reading.
var wordReadings = map[string]string{
	"银行": "yin2 hang2", "队长": "dui4 zhang3", "村长": "cun1 zhang3", "成都": "cheng2 du1", "都江": "du1 jiang1",
	"重要": "zhong4 yao4", "严重": "yan2 zhong4", "重伤": "zhong4 shang1", "重点": "zhong4 dian3",
	"调度": "diao4 du4", "调头": "diao4 tou2", "更正": "geng1 zheng4", "处理": "chu3 li3", "处置": "chu3 zhi4",
	"目的": "mu4 di4", "应急": "ying4 ji2", "空闲": "kong4 xian2", "不了": "bu4 liao3", "厦门": "xia4 men2",
}

func readingAt(chars []rune, i int) (pinyin.Syllable, bool) {
	if digit := chars[i] - '0'; digit >= 0 && digit <= 9 {
		return pinyin.Of([]rune(numeral.Spell(float64(digit)))[0])[0], true
	}
	for start := max(0, i-1); start <= i && start+2 <= len(chars); start++ {
		if word, ok := wordReadings[string(chars[start:start+2])]; ok {
			return pinyin.Parse(strings.Fields(word)[i-start]), true
		}
	}
	if readings := pinyin.Of(chars[i]); len(readings) > 0 {
		return readings[0], true
	}
	return pinyin.Syllable{}, false
}

func otherSymbol(char rune) string {
	const letters = "ei↘ pi↘ ɕi→ ti↘ i↘ ai↗fu ʨi↘ ei↗ʨʰy ai↘ ʨei↘ kʰei↘ ai↗lo ai↗mu ən→ ou→ pʰi↘ kʰjou↘ a↘ɚ ai↗sɨ tʰi↘ jou→ wei→ ta↗puljou ai↗kʰɤsɨ wai↘ ʦei↘"
	if upper := unicode.ToUpper(char); upper >= 'A' && upper <= 'Z' {
		return " " + strings.Fields(letters)[upper-'A'] + " "
	}
	switch char {
	case '，', '、', ',', '；', '：':
		return ", "
	case '。':
		return ". "
	case '？', '?':
		return "? "
	case '！', '!':
		return "! "
	}
	return " "
}

var initials = map[string]string{
	"b": "p", "p": "pʰ", "m": "m", "f": "f", "d": "t", "t": "tʰ", "n": "n", "l": "l", "g": "k", "k": "kʰ", "h": "x",
	"j": "ʨ", "q": "ʨʰ", "x": "ɕ", "zh": "ꭧ", "ch": "ꭧʰ", "sh": "ʂ", "r": "ɻ", "z": "ʦ", "c": "ʦʰ", "s": "s",
}

// finals have a * where the tone mark goes.
var finals = map[string]string{
	"a": "a*", "ai": "ai*", "an": "a*n", "ang": "a*ŋ", "ao": "au*", "e": "ɤ*", "ei": "ei*", "en": "ə*n", "eng": "ə*ŋ",
	"er": "ɚ*", "o": "wo*", "ou": "ou*", "ong": "ʊ*ŋ", "-i": "ɨ*",
	"i": "i*", "ia": "ja*", "ian": "jɛ*n", "iang": "ja*ŋ", "iao": "jau*", "ie": "je*", "in": "i*n", "ing": "i*ŋ",
	"iong": "jʊ*ŋ", "iu": "jou*", "iou": "jou*", "io": "jɔ*",
	"u": "u*", "ua": "wa*", "uai": "wai*", "uan": "wa*n", "uang": "wa*ŋ", "ui": "wei*", "uei": "wei*",
	"un": "wə*n", "uen": "wə*n", "ueng": "wə*ŋ", "uo": "wo*",
	"v": "y*", "ve": "ɥe*", "van": "ɥɛ*n", "vn": "y*n",
}

func transcribe(s pinyin.Syllable) string {
	initial, final := s.Split()
	spelt, ok := finals[final]
	if !ok {
		initial, spelt = "", finals["en"] // the hums 嗯 and 呣
	}
	return initials[initial] + strings.Replace(spelt, "*", [...]string{"", "→", "↗", "↓", "↘"}[s.Tone], 1)
}
