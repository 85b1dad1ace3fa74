// Package numeral reads and spells numbers as Mandarin speakers say them.
package numeral

import (
	"strconv"
	"strings"
)

const maxChars = 32

// Digit gives the value of a digit: Arabic, ordinary, financial or radio.
func Digit(char rune) (int, bool) {
	for value, forms := range [...]string{"0零〇洞", "1一壹幺", "2二两兩贰", "3三叁", "4四肆", "5五伍", "6六陆", "7七柒拐", "8八捌", "9九玖勾钩"} {
		if strings.ContainsRune(forms, char) {
			return value, true
		}
	}
	return 0, false
}

func unit(char rune) int64 {
	switch char {
	case '十', '拾':
		return 10
	case '百', '佰':
		return 100
	case '千', '仟':
		return 1000
	case '万':
		return 1e4
	case '亿':
		return 1e8
	}
	return 0
}

// Is reports whether a character is a digit or a unit such as 百.
func Is(char rune) bool {
	_, digit := Digit(char)
	return digit || unit(char) > 0 || char == '廿'
}

// IsRadio reports whether text has a digit that is used only on the radio.
func IsRadio(text string) bool { return strings.ContainsAny(text, "洞幺拐勾钩") }

// IsDigitByDigit reports whether text reads out two or more Chinese digits with no unit, as 幺两 and 三四 do.
func IsDigitByDigit(text string) bool {
	whole, _, _ := strings.Cut(strings.ReplaceAll(text, ".", "点"), "点")
	_, ok := digits(whole)
	return ok && len([]rune(whole)) > 1 && !isArabic(whole)
}

func isArabic(text string) bool { return strings.Trim(text, "0123456789") == "" }

// Parse reads a whole text as one number: 二百五 is 250, 二百零五 205, 两拐洞 270 and 1.5万 15000.
// It refuses what is not exactly one number, such as the estimate 五六十.
func Parse(text string) (float64, bool) {
	if len([]rune(text)) > maxChars {
		return 0, false
	}
	sign := ""
	if rest, negative := strings.CutPrefix(strings.Replace(text, "-", "负", 1), "负"); negative {
		sign, text = "-", rest
	}
	whole, fraction, decimal := strings.Cut(strings.NewReplacer(".", "点", "廿", "二十", "万零百", "万零一百").Replace(text), "点")
	integer, ok := digits(whole)
	if !ok {
		value, ok := counted([]rune(whole), 1e8, 1)
		if !ok {
			return 0, false
		}
		integer = strconv.FormatInt(value, 10)
	}
	if decimal {
		exponent := ""
		for suffix, power := range map[string]string{"千": "e3", "万": "e4", "亿": "e8"} {
			if rest, scaled := strings.CutSuffix(fraction, suffix); scaled && exponent == "" {
				fraction, exponent = rest, power
			}
		}
		if fraction, ok = digits(fraction); !ok {
			return 0, false
		}
		integer += "." + fraction + exponent
	}
	value, err := strconv.ParseFloat(sign+integer, 64)
	return value, err == nil
}

// digits turns a text of nothing but digits into Arabic ones.
func digits(text string) (string, bool) {
	var arabic []byte
	for _, char := range text {
		value, ok := Digit(char)
		if !ok {
			return "", false
		}
		arabic = append(arabic, byte('0'+value))
	}
	return string(arabic), len(arabic) > 0
}

// counted reads a number whose units are at most largest. A lone digit counts in loneUnit, as the 五 of 二百五 does in tens.
func counted(chars []rune, largest, loneUnit int64) (int64, bool) {
	at, size := -1, int64(0)
	for i, char := range chars {
		if unit(char) > size {
			at, size = i, unit(char)
		}
	}
	if at < 0 {
		return uncounted(string(chars), loneUnit)
	}
	if size > largest {
		return 0, false
	}
	count, ok := int64(1), size == 10 // 十 alone needs no 一
	if at > 0 {
		count, ok = counted(chars[:at], size/10, 1)
	}
	if !ok || count == 0 || size < 1e4 && count > 9 {
		return 0, false
	}
	rest, loneUnit := chars[at+1:], size/10
	if len(rest) == 0 {
		return count * size, true
	}
	if zero, _ := digits(string(rest[0])); zero == "0" && len(rest) > 1 && size > 10 {
		rest, loneUnit = rest[1:], 1
	}
	remainder, ok := counted(rest, size/10, loneUnit)
	return count*size + remainder, ok && remainder > 0 && remainder < size
}

func uncounted(text string, loneUnit int64) (int64, bool) {
	arabic, ok := digits(text)
	value, err := strconv.ParseInt(arabic, 10, 32)
	if len(arabic) == 1 {
		return value * loneUnit, true
	}
	return value, ok && err == nil && isArabic(text)
}
