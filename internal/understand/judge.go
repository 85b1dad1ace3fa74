package understand

import (
	"context"
	"strings"
	"time"
	"unicode"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/intent"
)

// Log-probabilities, fitted as those in weigh.go were.
const (
	// A free reading that scores this, in all or for each character, is so likely that no rival is looked for.
	certain, certainPerChar = -1.5, -0.12
	// One that scores this for each character is clear speech, of which a second recogniser would make no more.
	clearPerChar = -0.25
	// floorPerChar is the least that a reading which acts may score, for each character and its end.
	floorPerChar = -1.0
	// A confirmation needs confirmFloor, and must lead 不确认 and 确认吗 by confirmMargin.
	confirmFloor, confirmMargin = -5, 2
	// A hold needs holdFloor, and may trail the free reading by holdGap.
	holdFloor, holdGap = -4.5, 1.5
)

const (
	longestLoneHold   = 4 * time.Second
	maxCharsPerSecond = 9
)

func spokenChars(text string) (count float64) {
	for _, char := range text {
		if unicode.IsLetter(char) || unicode.IsDigit(char) {
			count++
		}
	}
	return count
}

func isSettled(m intent.Meaning) bool {
	return m.By == intent.ByGrammar && m.Outcome != intent.OutcomeAsk && m.Outcome != intent.OutcomeNone
}

func isCertain(free asr.Reading) bool {
	return free.LogProb >= min(certain, certainPerChar*spokenChars(free.Text))
}

func isClear(free asr.Reading) bool {
	return free.LogProb >= min(certain, clearPerChar*spokenChars(free.Text))
}

func isPlausible(r asr.Reading, samples []float32) bool {
	chars := spokenChars(r.Text)
	return r.LogProb >= floorPerChar*(chars+1) && chars <= maxCharsPerSecond*audio.Duration(len(samples)).Seconds()
}

// loses reports whether another reading would act although the free one negates, questions or sets a condition.
func (u *Understander) loses(free, other string) bool {
	return u.grammar.Withholds(free) && !u.grammar.Withholds(other) && u.grammar.ParseHeard(other).Acts()
}

// plainReading gives the text to take with no steering, or nothing if the free reading is not enough to go by.
// The hearing is nil for a recogniser that gives no more than that reading.
func (u *Understander) plainReading(ctx context.Context, o opinion, hearing asr.Hearing, samples []float32) (text string, err error) {
	m, stands := o.meaning, false
	_, holds := m.Holds()
	switch {
	case m.Outcome == intent.OutcomeConfirm:
		stands, err = confirms(ctx, hearing, o)
	case holds, isSettled(m) && !m.Acts():
		stands = true
	case m.Acts():
		if isCertain(o.free) && isPlausible(o.free, samples) {
			stands, err = isUnquestioned(ctx, hearing, o)
		}
	case m.Why == intent.WhyIncomplete && o.free.LogProb >= certain-0.5, m.Why == intent.WhyUnknownVehicle && isCertain(o.free):
		stands = true // the answer to a question, such as 二号机, must not grow into a command
	case hearing != nil && !u.loses(o.free.Text, "停"):
		if holds, err = scoresAsHold(ctx, hearing, o.free, samples); holds {
			return "停", err
		}
	}
	if stands {
		return o.free.Text, err
	}
	return "", err
}

// scoresAsHold scores the hold words directly, because a lone 停 in noise is seldom spelt as such.
func scoresAsHold(ctx context.Context, hearing asr.Hearing, free asr.Reading, samples []float32) (bool, error) {
	if spokenChars(free.Text) > 4 && audio.Duration(len(samples)) > longestLoneHold {
		return false, nil
	}
	score, err := hearing.Score(ctx, []string{"停", "听", "停止", "停下", "快停", "悬停", "急停", "别动", "紧急停止"})
	return err == nil && score >= holdFloor && score >= free.LogProb-holdGap, err
}

// isUnquestioned is false when a faint 吗, or a 不 before a confirmation, is nearly as likely as none.
func isUnquestioned(ctx context.Context, hearing asr.Hearing, o opinion) (bool, error) {
	if hearing == nil {
		return true, nil
	}
	said, margin := strings.TrimFunc(o.free.Text, unicode.IsPunct), float64(withheldMargin)
	rivals := []string{said + "吗", said + "吗?", said + "吗？", said + "了", said + "了吗？"}
	if o.meaning.Outcome == intent.OutcomeConfirm {
		rivals, margin = append(rivals, said+"嘛", "不"+said, "别"+said, "没"+said), confirmMargin
	}
	rival, err := hearing.Score(ctx, rivals)
	return err == nil && o.free.LogProb-rival >= margin, err
}
