package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// byteOrderMark is what makes Excel read UTF-8.
const byteOrderMark = "\uFEFF"

func columns() []string {
	return []string{"时间", "类别", "设备", "内容", "结果", "确认方式", "金额（元）", "已作废金额（元）", "位置", "纬度", "经度", "高度（米）", "原话"}
}

// CSV writes the timeline. A retracted expense has a column of its own, so that the amounts add up to the total.
func (r *Report) CSV(w io.Writer) error {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	table := [][]string{columns()}
	for _, each := range r.rows {
		var amount, struck, lat, lon, height string
		if each.Category == expense {
			if amount = strconv.FormatFloat(each.Amount, 'f', 2, 64); each.Struck {
				amount, struck = "", amount
			}
		}
		if each.Position.Valid() {
			lat, lon = strconv.FormatFloat(each.Position.Lat, 'f', 6, 64), strconv.FormatFloat(each.Position.Lon, 'f', 6, 64)
			height = strconv.FormatFloat(each.HeightM, 'f', 0, 64)
		}
		table = append(table, []string{
			r.local(each.Time), each.Category, cell(each.Vehicle), cell(each.What), cell(each.Result), cell(each.Consent),
			amount, struck, cell(each.Where), lat, lon, height, cell(each.Said),
		})
	}
	writer := csv.NewWriter(w)
	writer.UseCRLF = true
	return writer.WriteAll(table)
}

// cell keeps a spreadsheet from taking text for a formula, even one that splits the line at semicolons.
func cell(text string) string {
	text = strings.ReplaceAll(oneLine(text), ";", "；")
	if start := strings.TrimSpace(norm.NFKC.String(text)); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + text
	}
	return text
}

func oneLine(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.In(char, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return char
	}, text)
}
