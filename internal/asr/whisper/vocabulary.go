package whisper

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"voiced/internal/models"
)

// The special tokens come first in a vocabulary. Only the last of them is ever predicted.
const (
	startOfPrevious = iota
	startTranscript
	languageChinese
	taskTranscribe
	noTimestamps
	endOfText
)

const (
	// textTokens is how many a multilingual checkpoint has, the commonest first.
	textTokens = 50257
	// Of the tokens that have no part in Chinese, only this many are kept. They can still spell anything,
	// and the rest would take a quarter of each decoder step.
	commonTokens = 3000
)

// vocabulary maps tokens to the bytes they stand for, which need not be whole characters.
type vocabulary struct {
	pieces []string
	tokens map[string]int
	// rows gives each token's number in the checkpoint.
	rows []int
}

func openVocabulary(folder models.Folder, model string) (*vocabulary, error) {
	path, err := folder.Verified(model, "vocab.json")
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var printed map[string]int
	if err := json.Unmarshal(data, &printed); err != nil {
		return nil, err
	}
	// The file shows unprintable bytes as the characters from U+0100 on.
	var unprintable []byte
	for b := range 256 {
		if b <= ' ' || b >= 0x7F && b <= 0xA0 || b == 0xAD {
			unprintable = append(unprintable, byte(b))
		}
	}
	pieces := make([]string, textTokens)
	for text, row := range printed {
		if row >= textTokens {
			continue
		}
		var piece []byte
		for _, r := range text {
			if r >= 256 {
				r = rune(unprintable[r-256])
			}
			piece = append(piece, byte(r))
		}
		pieces[row] = string(piece)
	}
	v := &vocabulary{pieces: make([]string, endOfText+1), tokens: map[string]int{}, rows: []int{50361, 50258, 50260, 50359, 50363, textTokens}}
	for row, piece := range pieces {
		if row < commonTokens || occursInChinese(piece) {
			v.tokens[piece], v.pieces, v.rows = len(v.pieces), append(v.pieces, piece), append(v.rows, row)
		}
	}
	return v, nil
}

// occursInChinese is true for digits and marks, and for a piece with any part of a Chinese character.
func occursInChinese(piece string) bool {
	isLead := func(b byte) bool { return b >= 0xE2 && b <= 0xE9 || b == 0xEF }
	return !strings.ContainsFunc(piece, unicode.IsLetter) || !utf8.RuneStart(piece[0]) || slices.ContainsFunc([]byte(piece), isLead)
}

// encode applies byte-pair merges, whose order is that of the merged tokens' numbers.
func (v *vocabulary) encode(text string) []int {
	tokens := make([]int, len(text))
	for i := range tokens {
		tokens[i] = v.tokens[text[i:i+1]]
	}
	for {
		best, at := len(v.pieces), -1
		for i := 0; i+1 < len(tokens); i++ {
			if merged, ok := v.tokens[v.pieces[tokens[i]]+v.pieces[tokens[i+1]]]; ok && merged < best {
				best, at = merged, i
			}
		}
		if at < 0 {
			return tokens
		}
		tokens = slices.Replace(tokens, at, at+2, best)
	}
}

func (v *vocabulary) decode(tokens []int) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(v.pieces[token])
	}
	return strings.TrimSpace(strings.ToValidUTF8(text.String(), "\uFFFD"))
}
