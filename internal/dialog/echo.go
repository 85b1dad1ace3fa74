package dialog

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"voiced/internal/intent"
	"voiced/internal/pinyin"
)

const (
	// echoShare is how much of a transcript must be the box's own words for it to count as their echo.
	echoShare     = 0.6
	keptReadBacks = 4
)

// isEcho reports whether the open microphone has only picked up what the box was saying.
// The talk key silences the box, so a press is never that.
func (t *turn) isEcho() bool {
	if t.deliberate || t.overBox == "" {
		return false
	}
	if _, holds := t.meaning.Holds(); holds && !t.mayBeBoxHolding() {
		return false
	}
	return max(pinyin.Resemblance(t.meaning.Text, t.overBox), pinyin.Resemblance(t.meaning.Heard, t.overBox)) >= echoShare
}

// mayBeBoxHolding reports whether the 停 of a hold could be the box's own, or the 听 of its 请先听完 or 没听懂.
// The operator may cut in with the very name that the box has just said, and the box never says 停 alone.
func (t *turn) mayBeBoxHolding() bool {
	heard := []rune(strings.TrimFunc(cmp.Or(t.meaning.Heard, t.meaning.Text), unicode.IsPunct))
	if strings.Contains(t.overBox, "停") {
		return len(heard) > 1
	}
	found := false
	for i, char := range heard {
		if !soundsIn("停", string(char)) {
			continue
		}
		if found = i > 0 && i+1 < len(heard) && unicode.IsLetter(heard[i+1]) && pinyin.Near(string(heard[i-1:i+2]), t.overBox, 1); !found {
			break
		}
	}
	return found
}

// mayBeBoxConfirming reports whether a 确认 could have come from the box, even in part.
func (t *turn) mayBeBoxConfirming() bool {
	return !t.deliberate && t.overBox != "" || soundsIn("确", t.overBox)
}

func soundsIn(word, text string) bool { return pinyin.Resemblance(word, text) == 1 }

func (d *Dialog) rememberReadBack(text string) {
	d.readBacks = append(d.readBacks[max(0, len(d.readBacks)-keptReadBacks+1):], text)
}

// repeatsReadBack reports whether speech is a recent read-back coming round again, as it does through a radio relay.
// An operator's own command, correction or refusal is never taken for one.
func (d *Dialog) repeatsReadBack(m intent.Meaning) bool {
	if m.Why != intent.WhyUnmatched && m.Why != intent.WhyQuestion && m.Why != intent.WhyUnknownPlace {
		return false
	}
	return slices.ContainsFunc(d.readBacks, func(text string) bool {
		return pinyin.Resemblance(m.Text, text) >= echoShare && pinyin.Resemblance(text, m.Text) >= 0.5
	})
}
