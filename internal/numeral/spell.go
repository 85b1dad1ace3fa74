package numeral

import (
	"math"
	"strconv"
	"strings"
)

// Spell writes a number in characters, as a name or position: 二号, 十二.
func Spell(value float64) string { return strings.Join(pieces(value), "") }

// Amount spells a quantity and its unit, in pieces that come from a small set:
// 2350 米 is 两千, 三百 and 五十米. Each piece can be synthesised ahead of need.
func Amount(value float64, unit string) []string {
	parts := pieces(value)
	if parts[0] == "二" && len(parts) == 1 {
		parts[0] = "两"
	}
	parts[len(parts)-1] += unit
	return parts
}

func pieces(value float64) (parts []string) {
	if value < 0 {
		parts = []string{"负"}
	}
	whole, fraction, decimal := strings.Cut(strconv.FormatFloat(math.Abs(value), 'f', -1, 64), ".")
	if count, err := strconv.Atoi(whole); err == nil && count < 1e8 {
		parts = append(parts, wholePieces(count)...)
	} else {
		parts = append(parts, digitPieces(whole)...)
	}
	if decimal {
		parts = append(append(parts, "点"), digitPieces(fraction)...)
	}
	return parts
}

func digitChar(value int) string { return string([]rune("零一二三四五六七八九")[value]) }

func digitPieces(arabic string) (parts []string) {
	for _, char := range arabic {
		value, _ := Digit(char)
		parts = append(parts, digitChar(value))
	}
	return parts
}

func wholePieces(value int) (parts []string) {
	for _, place := range []struct {
		size int
		name string
	}{{10000, "万"}, {1000, "千"}, {100, "百"}} {
		count := value / place.size
		if count == 0 {
			continue
		}
		parts = append(parts, Amount(float64(count), place.name)...)
		switch value %= place.size; {
		case value == 0:
			return parts
		case value < place.size/10:
			parts = append(parts, "零")
		}
	}
	last := ""
	if tens := value / 10; tens > 1 || tens == 1 && len(parts) > 0 {
		last = digitChar(tens)
	}
	if value >= 10 {
		last += "十"
	}
	if value%10 > 0 || value == 0 {
		last += digitChar(value % 10)
	}
	return append(parts, last)
}
