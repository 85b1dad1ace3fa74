package understand

import (
	"context"
	"strings"
	"time"
	"unicode"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/grammar"
	"voiced/internal/intent"
)

// Log-probabilities, fitted on int8 Whisper base with the tuning voices. docs/performance.md has the method.
const (
	// A free reading that scores this, in all or for each character, is so likely that no rival is looked for.
	certain, certainPerChar = -2, -0.17
	// floorPerChar is the least that a reading which acts may score, for each character and its end.
	floorPerChar = -1.0
	confirmFloor = -4
	// A hold needs holdFloor, and may trail the free reading by holdGap.
	holdFloor, holdGap = -4.5, 1.5
	// A reading must lead any that negates or questions it by this much.
	withheldMargin = 2
)

const (
	longestLoneHold   = 4 * time.Second
	maxCharsPerSecond = 9
)

// transcript is the text that is taken to have been said.
type transcript struct {
	text, free string
	// sure is set when there is no need to look further, and doubtful when the text must not be acted on.
	sure, doubtful bool
}

// state fits the grammar's automaton to the recogniser's interface.
type state struct{ *grammar.State }

func (s state) Next(char rune) asr.State { return state{s.State.Next(char)} }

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

func isPlausible(r asr.Reading, samples []float32) bool {
	chars := spokenChars(r.Text)
	return r.LogProb >= floorPerChar*(chars+1) && chars <= maxCharsPerSecond*audio.Duration(len(samples)).Seconds()
}

func (u *Understander) judgeFree(free asr.Reading, samples []float32) transcript {
	m := u.grammar.ParseHeard(free.Text)
	_, holds := m.Holds()
	doubtful := m.Outcome == intent.OutcomeConfirm && free.LogProb < confirmFloor
	if m.Outcome == intent.OutcomeCommand && !holds {
		doubtful = !isPlausible(free, samples)
	}
	return transcript{text: free.Text, free: free.Text, sure: isSettled(m) && !doubtful, doubtful: doubtful}
}

// loses reports whether another reading would act although the free one negates, questions or sets a condition.
func (u *Understander) loses(free, other string) bool {
	return u.grammar.Withholds(free) && !u.grammar.Withholds(other) && u.grammar.ParseHeard(other).Acts()
}

// scoresAsHold scores the hold words directly, because a lone 停 in noise is seldom spelt as such.
func scoresAsHold(ctx context.Context, hearing asr.Hearing, free asr.Reading, samples []float32) (bool, error) {
	if spokenChars(free.Text) > 4 && audio.Duration(len(samples)) > longestLoneHold {
		return false, nil
	}
	score, err := hearing.Score(ctx, []string{"停", "听", "停止", "停下", "快停", "悬停", "急停", "别动", "紧急停止"})
	return score >= holdFloor && score >= free.LogProb-holdGap, err
}

// checkMood can only take a reading away: when a faint 吗, or a 不 before a confirmation, is nearly as likely as none.
func checkMood(ctx context.Context, hearing asr.Hearing, free asr.Reading, heard transcript, confirms bool) (transcript, error) {
	said := strings.TrimFunc(free.Text, unicode.IsPunct)
	rivals := []string{said + "吗", said + "吗?", said + "了吗"}
	if confirms {
		rivals = append(rivals, said+"嘛", "不"+said, "别"+said, "没"+said)
	}
	rival, err := hearing.Score(ctx, rivals)
	if free.LogProb-rival < withheldMargin {
		heard.sure, heard.doubtful = false, true
	}
	return heard, err
}
