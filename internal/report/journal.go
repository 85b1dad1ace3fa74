package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"voiced/internal/intent"
	"voiced/internal/phrase"
	"voiced/internal/plan"
	"voiced/internal/site"
	"voiced/store"
)

// addJournal also brings the site up to date, so that each entry is worded by the site of its time.
func (r *Report) addJournal(entries []store.Entry) {
	searches := map[string]plan.Search{}
	patterns := map[[3]string]int{} // the row of each search or orbit, which stands for all its legs
	for _, e := range entries {
		each := row{Time: e.Time, Vehicle: r.vehicle(e.Vehicle), Said: e.Text, Consent: consent(e)}
		switch e.Type {
		case store.CommandEntry:
			o := details[plan.Details](e)
			each = commandRow(each, e, o)
			key := [3]string{e.Proposal, e.Vehicle, string(o.PartOf) + o.Place}
			if i, begun := patterns[key]; begun && o.PartOf != "" {
				r.rows[i].Result, r.rows[i].Trouble = "最后一段"+each.Result, each.Trouble
				continue
			}
			patterns[key] = len(r.rows)
		case store.RefusalEntry:
			each.Category, each.Trouble = refusal, true
			each.What = strings.TrimPrefix(clause(r.words().Refusal(details[[]plan.Finding](e))), "不能执行，")
		case store.ProposalEntry:
			reason, _, _ := strings.Cut(e.Reason, ":")
			if reason == "extended" {
				continue
			}
			each.Category, each.What = dropped, "已复述，未确认"
			each.Result = map[string]string{"cancelled": "操作员取消", "replaced": "被后来的指令取代", "held": "因急停作废", "lapsed": "超时或条件已变"}[reason]
		case store.SiteEntry:
			c := details[site.Change](e)
			each.Category, each.What, each.Position = change, clause(r.words().Changed(c, intent.Spot{})), c.Point
			if c.RadiusM > 0 {
				each.What += fmt.Sprintf("，半径 %v 米", c.RadiusM)
			}
			r.site = r.site.With(c)
		case store.SearchEntry:
			searches[e.Key] = details[plan.Search](e)
			continue
		}
		r.rows = append(r.rows, each)
	}
	for _, key := range slices.Sorted(maps.Keys(searches)) {
		r.searches = append(r.searches, phrase.Searched(searches[key], false).String())
	}
}

func consent(e store.Entry) string {
	switch {
	case e.ConfirmedBy != "":
		return cmp.Or(map[string]string{"voice": "语音确认", "text": "文字确认", "console": "按钮确认"}[e.ConfirmedBy], e.ConfirmedBy)
	case e.Action == string(intent.Hold):
		return "急停，无需确认"
	case e.Type == store.CommandEntry || e.Type == store.SiteEntry:
		return "无需确认"
	}
	return ""
}

func commandRow(each row, e store.Entry, o plan.Details) row {
	step := o.Step(intent.Action(e.Action))
	action := cmp.Or(o.PartOf, step.Action)
	each.Category, each.What = command, cmp.Or(phrase.ActionWord(action), e.Action)+o.Place
	if action == intent.Goto {
		each.What = "前往" + phrase.Destination(step).String()
	}
	for _, value := range []struct {
		format string
		number *float64
	}{{"，高度 %.4g 米", o.HeightM}, {"，速度 %.4g 米/秒", o.SpeedMPS}, {"，%.4g 度", o.Degrees}, {"，%.4g 秒", o.Seconds}} {
		if value.number != nil {
			each.What += fmt.Sprintf(value.format, *value.number)
		}
	}
	if o.PartOf == "" {
		each.Position, each.HeightM = step.To.Point, step.To.HeightM
	}
	each.Result = map[store.Status]string{
		store.Sent: "已发出", store.Accepted: "执行中", store.Done: "已完成", store.Rejected: "设备拒绝",
		store.Failed: "失败", store.Cancelled: "已中止", store.Unknown: "结果不明",
	}[e.Status]
	switch {
	case strings.HasPrefix(e.Reason, "not sent"):
		each.Result = "未发出"
	case e.Reason != "":
		each.Result += "：" + phrase.CauseWords(plan.Cause(e.Reason))
	}
	each.Trouble = e.Status == store.Rejected || e.Status == store.Failed || e.Status == store.Unknown
	return each
}
