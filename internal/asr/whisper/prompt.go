package whisper

import "slices"

const (
	maxHintTokens = 223
	maxGuesses    = 3
)

// prompt is what the decoder reads before the transcript. It must be read anew with each utterance:
// remembering it from other audio makes the right words far less likely.
type prompt struct {
	hint   string
	tokens []int
}

func (e *Engine) prompt(hint string) []int {
	task := []int{startTranscript, languageChinese, taskTranscribe, noTimestamps}
	if hint == "" {
		return task
	}
	p := e.prompted.Load()
	if p == nil || p.hint != hint {
		tokens := e.vocabulary.encode(" " + hint)
		p = &prompt{hint, slices.Concat([]int{startOfPrevious}, tokens[max(0, len(tokens)-maxHintTokens):], task)}
		e.prompted.Store(p)
	}
	return p.tokens
}

// guess gives what follows in the prompt where it is most like the end of a reading.
// One run checks several tokens for little more than the cost of one.
func guess(prompt, read []int) (guesses []int) {
	longest := 0
	for end := range prompt {
		length := 0
		for length <= min(end, len(read)-1) && prompt[end-length] == read[len(read)-1-length] {
			length++
		}
		if length > longest {
			longest, guesses = length, prompt[end+1:min(len(prompt), end+1+min(length+1, maxGuesses))]
		}
	}
	return guesses
}
