package llm

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	rewording = "根据给出的手册内容，用简短的中文口语回答问题。尽量沿用原文的词句，保留全部条件、数字和禁止事项，不要加入手册以外的任何内容。只输出回答本身。"
	// leastBorrowed is the share of each clause's pairs of characters that must come from one clause of the passage.
	leastBorrowed = 0.7
)

// ErrInvented means that the model's wording said something that the passage does not, or left out a prohibition.
var ErrInvented = errors.New("the wording departs from the passage")

var (
	// decisive matches what changes advice however little else does: negations, numbers, directions and conditions.
	decisive    = regexp.MustCompile(`[不别勿禁没无未]|[0-9.零一二两三四五六七八九十百千万半]+|[上下左右高低冷热顺逆前后时]`)
	prohibition = regexp.MustCompile(`[不别勿禁没无未时]|如果|否则`)
	lead        = regexp.MustCompile(`^(根据手册|手册说|首先|其次|然后|接着|最后|同时|另外|并且|并|应该|应当|请|先|再|要|应)+`)
)

// Reword asks for a passage to be put as the answer to a question, and checks that nothing has crept in.
func (c *Client) Reword(ctx context.Context, question, passage string) (answer string, err error) {
	err = c.complete(ctx, []message{{"system", rewording}, {"user", "手册：" + passage + "\n问题：" + question}}, false, func(reply string) error {
		answer = reply
		return nil
	})
	if err == nil && !isFaithful(answer, passage) {
		return "", ErrInvented
	}
	return answer, err
}

func clauses(text string) (all []string) {
	for clause := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("，。；：！？,;:!?", r) }) {
		if clause = lead.ReplaceAllString(clause, ""); clause != "" {
			all = append(all, clause)
		}
	}
	return all
}

// isFaithful wants each clause of the answer to follow one of the passage, in its order, and no condition or prohibition lost.
func isFaithful(answer, passage string) bool {
	said, source := clauses(answer), clauses(passage)
	for _, clause := range said {
		i := slices.IndexFunc(source, func(original string) bool { return follows(clause, original) })
		if i < 0 || slices.ContainsFunc(source[:i], prohibition.MatchString) {
			return false
		}
		source = source[i+1:]
	}
	return len(said) > 0 && !slices.ContainsFunc(source, prohibition.MatchString)
}

func follows(clause, original string) bool {
	chars, borrowed := []rune(clause), 0.0
	for i := range len(chars) - 1 {
		if strings.Contains(original, string(chars[i:i+2])) {
			borrowed++
		}
	}
	// A word swapped for another can be a single character, so none may be new but those that only join.
	foreign := slices.ContainsFunc(chars, func(char rune) bool { return !strings.ContainsRune(original+"的了要就把请应该和、", char) })
	return !foreign && borrowed >= max(1, leastBorrowed*float64(len(chars)-1)) && slices.Equal(decisive.FindAllString(clause, -1), decisive.FindAllString(original, -1))
}
