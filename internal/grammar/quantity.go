package grammar

import (
	"math"
	"strconv"
	"strings"

	"voiced/internal/numeral"
)

// quantity adds up a value spoken in parts, such as 一公里二百米.
type quantity struct {
	sum, part float64
	spoken    string
	doubtful  bool
	hasUnit   bool
}

func (q *quantity) add(spoken string) {
	value, ok := numeral.Parse(spoken)
	// 三四米 is an estimate, not 34.
	estimate := numeral.IsDigitByDigit(spoken) && len([]rune(spoken)) == 2 && !numeral.IsRadio(spoken) && !strings.ContainsAny(spoken, "零〇")
	q.sum, q.part = q.sum+q.part, value
	q.spoken, q.doubtful = q.spoken+spoken, q.doubtful || !ok || estimate
}

// isFlightLevel catches a height like 幺两 with no 米, which air traffic control uses for 1200 m.
// Round tens, such as 八洞, are how a drone's height is given.
func (q *quantity) isFlightLevel() bool {
	return !q.hasUnit && numeral.IsDigitByDigit(q.spoken) && len([]rune(q.spoken)) == 2 && !strings.HasSuffix(q.spoken, "洞")
}

func (q *quantity) total() float64 { return math.Round((q.sum+q.part)*1e8) / 1e8 }

func formatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// parseFactor reads a number or a fraction, such as 1/60.
func parseFactor(text string) (float64, bool) {
	top, bottom, isFraction := strings.Cut(text, "/")
	value, err := strconv.ParseFloat(top, 64)
	if isFraction {
		divisor, ok := parseFactor(bottom)
		return value / divisor, ok && err == nil && divisor != 0
	}
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}
