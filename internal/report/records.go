package report

import (
	"fmt"
	"strings"

	"voiced/internal/intent"
	"voiced/internal/ledger"
)

func (r *Report) addRecords(book ledger.Book) {
	struck := book.Struck()
	for _, e := range book {
		each := row{Time: e.Time, Category: note, What: e.Text + e.Label, Amount: e.Amount, Said: e.Said, Struck: struck[e.Number]}
		switch {
		case e.Kind == intent.Expense:
			each.Category = expense
		case e.Kind == intent.Retraction && e.Retracts >= 1 && e.Retracts <= len(book):
			old := book[e.Retracts-1]
			each.Category, each.What = retracts, fmt.Sprintf("作废 %s 的记录：%s", r.local(old.Time), old.Text+old.Label)
		case isFind(e.Text):
			each.Category = find
		}
		if each.Struck {
			each.Result = "已作废"
		}
		r.rows = append(r.rows, r.positioned(each, e.Positions))
	}
}

// isFind counts a note that says something was found, and not one that says nothing was.
func isFind(text string) bool {
	for _, nothing := range []string{"未发现", "没发现", "没有发现", "未找到", "没找到", "没有找到", "无发现"} {
		text = strings.ReplaceAll(text, nothing, "")
	}
	return strings.Contains(text, "发现") || strings.Contains(text, "找到")
}

func (r *Report) positioned(each row, positions []ledger.Position) row {
	var names, places []string
	for _, p := range positions {
		where := "位置未知"
		if p.Valid() {
			where = r.words().Locate(p.Point, nil).String()
		}
		if p.Stale {
			where += fmt.Sprintf("（%.0f 秒前的位置）", p.AgeSeconds)
		}
		if names, places = append(names, r.vehicle(p.Vehicle)), append(places, where); !each.Position.Valid() {
			each.Position, each.HeightM = p.Point, p.HeightM
		}
	}
	each.Vehicle, each.Where = strings.Join(names, "、"), strings.Join(places, "；")
	return each
}
