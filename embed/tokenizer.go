package embed

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"unicode"
)

const (
	maxTokens    = 512
	maxWordChars = 100
)

// tokenizer is BERT's WordPiece.
type tokenizer struct {
	vocabulary           map[string]int64
	unknown, first, last int64
}

func loadTokenizer(path string) (*tokenizer, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Model struct{ Vocab map[string]int64 }
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	vocabulary := file.Model.Vocab
	if _, ok := vocabulary["[CLS]"]; !ok {
		return nil, errors.New("it is not a WordPiece tokenizer")
	}
	return &tokenizer{vocabulary, vocabulary["[UNK]"], vocabulary["[CLS]"], vocabulary["[SEP]"]}, nil
}

func (t *tokenizer) encode(text string) []int64 {
	ids := []int64{t.first}
	// The vocabulary has no capitals, so A区 and B区 would otherwise be the same.
	for _, word := range words(strings.ToLower(text)) {
		ids = append(ids, t.pieces([]rune(word))...)
	}
	return append(ids[:min(len(ids), maxTokens-1)], t.last)
}

// words splits at spaces, and sets each Chinese character and punctuation mark apart.
func words(text string) []string {
	var spaced strings.Builder
	for _, char := range text {
		switch {
		case char == '\t', char == '\n', char == '\r':
			spaced.WriteByte(' ')
		case char == unicode.ReplacementChar, unicode.In(char, unicode.Cc, unicode.Cf, unicode.Co):
		case isIdeograph(char), unicode.IsPunct(char), char < unicode.MaxASCII && unicode.IsSymbol(char):
			spaced.WriteString(" " + string(char) + " ")
		default:
			spaced.WriteRune(char)
		}
	}
	return strings.Fields(spaced.String())
}

// isIdeograph leaves out radicals and 〇, as BERT does.
func isIdeograph(char rune) bool { return char >= 0x3400 && unicode.Is(unicode.Han, char) }

func (t *tokenizer) pieces(word []rune) (ids []int64) {
	if len(word) > maxWordChars {
		return []int64{t.unknown}
	}
	for prefix := ""; len(word) > 0; prefix = "##" {
		end := len(word)
		for ; end > 0; end-- {
			if id, ok := t.vocabulary[prefix+string(word[:end])]; ok {
				ids = append(ids, id)
				break
			}
		}
		if end == 0 {
			return []int64{t.unknown}
		}
		word = word[end:]
	}
	return ids
}
