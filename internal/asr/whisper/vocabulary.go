package whisper

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
)

// Special tokens of the multilingual models. Every token below endOfText is text.
const (
	endOfText       = 50257
	startTranscript = 50258
	languageChinese = 50260
	taskTranscribe  = 50359
	startOfPrevious = 50361
	noTimestamps    = 50363
	vocabularySize  = 51865
)

// vocabulary maps tokens to the bytes they stand for, which need not be whole characters.
type vocabulary struct {
	pieces []string
	tokens map[string]int
}

func loadVocabulary(path string) (*vocabulary, error) {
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
	v := &vocabulary{pieces: make([]string, endOfText), tokens: make(map[string]int, endOfText)}
	for text, token := range printed {
		if token >= endOfText {
			continue
		}
		var piece []byte
		for _, r := range text {
			if r >= 256 {
				r = rune(unprintable[r-256])
			}
			piece = append(piece, byte(r))
		}
		v.pieces[token], v.tokens[string(piece)] = string(piece), token
	}
	return v, nil
}

// encode applies byte-pair merges, whose order is that of the merged tokens' numbers.
func (v *vocabulary) encode(text string) []int {
	tokens := make([]int, len(text))
	for i := range tokens {
		tokens[i] = v.tokens[text[i:i+1]]
	}
	for {
		best, at := endOfText, -1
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
