package kokoro

import (
	"testing"

	"voiced/internal/pinyin"
)

func TestPhonemes(t *testing.T) {
	for text, want := range map[string]string{
		"确认吗？": "ʨʰɥe↘ɻə↘nma?", "十四，二": "ʂɨ↗sɨ↘, ɚ↘", "云有我": "y↗njou↓wo↓", "银行 执行": "i↗nxa↗ŋ ꭧɨ↗ɕi↗ŋ", "B区7": "pi↘ ʨʰy→ʨʰi→",
	} {
		if got := phonemes(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestEveryCharacterHasAKnownSound(t *testing.T) {
	for char := rune(0x4E00); char <= 0x9FFF; char++ {
		for _, s := range pinyin.Of(char) {
			initial, final := s.Split()
			hum := s.Sound[0] > 'z' || s.Sound == "n" || s.Sound == "m" || s.Sound == "ng" || s.Sound == "hm"
			if !hum && (finals[final] == "" || initial != "" && initials[initial] == "") {
				t.Errorf("%c, %s, splits into %q and %q", char, s.Sound, initial, final)
			}
		}
	}
}
