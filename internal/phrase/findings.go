package phrase

import (
	"math"
	"slices"

	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/internal/site"
)

// Refusal says that something will not be done, and every reason.
func (w Wording) Refusal(findings []plan.Finding) Line { return w.reasons("不能执行", findings) }

// Warnings gives findings that do not prevent a command.
func (w Wording) Warnings(findings []plan.Finding) Line { return w.reasons("注意", findings) }

func (w Wording) reasons(opening string, findings []plan.Finding) Line {
	if len(findings) == 0 {
		return nil
	}
	clauses, lastVehicle := []Line{{opening}}, ""
	for _, f := range findings {
		clause := w.finding(f)
		switch {
		case followsFromAnother(f, findings):
			continue
		case f.Code == plan.Disabled || f.Code == plan.Journal || f.Code == plan.Expired || f.Code == plan.LinkDown && w.onOneLine():
			if slices.ContainsFunc(clauses, func(said Line) bool { return slices.Equal(said, clause) }) {
				continue
			}
		case f.Vehicle != lastVehicle:
			clause, lastVehicle = join(w.vehicle(f.Vehicle), clause), f.Vehicle
		}
		clauses = append(clauses, clause)
	}
	return sentence(clauses...)
}

// onOneLine reports whether a cut link would cut off every vehicle, so that none need be named.
func (w Wording) onOneLine() bool {
	return !slices.ContainsFunc(w.Site.Vehicles, func(v site.Vehicle) bool { return v.Line() != w.Site.Vehicles[0].Line() })
}

// followsFromAnother spares the operator hearing that a silent vehicle's battery and home are unknown too.
func followsFromAnother(f plan.Finding, all []plan.Finding) bool {
	return f.Detail == plan.NotKnown && slices.ContainsFunc(all, func(other plan.Finding) bool {
		return other.Vehicle == f.Vehicle && other.Code == plan.StaleTelemetry
	})
}

func (w Wording) finding(f plan.Finding) Line {
	if text, ok := fixedFindings[findingKind{f.Code, f.Detail}]; ok {
		return Line{text}
	}
	switch f.Code {
	case plan.NoFly:
		if f.Detail == plan.OnPath {
			return Line{"航线穿过禁飞区", Comma, f.Subject}
		}
		return Line{"目标在禁飞区内", Comma, f.Subject}
	case plan.KeepIn:
		return Line{"会离开作业范围", Comma, f.Subject}
	case plan.Ceiling:
		if f.Detail == plan.ReturnHeight {
			return join("返航高度超过限高", metres(f.Limit))
		}
		return join("超过限高", metres(f.Limit))
	case plan.Floor:
		return join("低于最低高度", metres(f.Limit))
	case plan.Range:
		return join("离起飞点超过", metres(f.Limit))
	case plan.Speed:
		return join("速度须大于零", Line{Comma, "最快每秒"}, metres(f.Limit))
	case plan.Battery:
		if f.Limit > 100 {
			return Line{"满电也不够往返"}
		}
		return join("电量不足", Line{Comma, "需要百分之"}, amount(math.Ceil(f.Limit/5)*5, ""))
	case plan.Conflict:
		return Line{"会过于接近", w.vehicle(f.Subject)}
	case plan.Unsupported:
		return Line{"不支持这样", ActionWord(intent.Action(f.Subject))}
	default:
		if f.Detail == plan.Unready {
			return Line{f.Subject}
		}
		return Line{"状态不允许"}
	}
}

type findingKind struct {
	code   plan.Code
	detail plan.Detail
}

var fixedFindings = map[findingKind]string{
	{plan.StaleTelemetry, ""}:                  "没有实时数据",
	{plan.LinkDown, ""}:                        "通信中断",
	{plan.Disabled, ""}:                        "指挥功能已关闭",
	{plan.Journal, ""}:                         "日志无法写入",
	{plan.Battery, plan.NotKnown}:              "无法估算电量",
	{plan.Range, plan.NotKnown}:                "起飞点未知",
	{plan.Unsupported, plan.TooManySteps}:      "步骤太多",
	{plan.Unsupported, plan.TooLarge}:          "范围太大",
	{plan.Unsupported, plan.TooSmall}:          "半径至少十米",
	{plan.Unsupported, plan.OneVehicle}:        "这项任务只能交给一架",
	{plan.Unsupported, plan.Watched}:           "不归这里指挥",
	{plan.Unsupported, plan.Foreign}:           "的飞控不受支持",
	{plan.Unsupported, plan.WholeSpeed}:        "速度只能是一到十五的整数",
	{plan.Ceiling, plan.NotKnown}:              "返航高度未知",
	{plan.Battery, plan.PartOnly}:              "电量只够完成一部分",
	{plan.Expired, ""}:                         "等待超时",
	{plan.Expired, plan.Held}:                  "已被后来的急令作废",
	{plan.Expired, plan.Reloaded}:              "场地资料已更新",
	{plan.Expired, plan.Late}:                  "没能及时发出",
	{plan.State, plan.Drifted}:                 "位置已经变了",
	{plan.State, plan.NoHeading}:               "朝向未知",
	{plan.State, plan.NoWork}:                  "没有被中断的任务",
	{plan.State, plan.Detail(fleet.Ground)}:    "还在地面",
	{plan.State, plan.Detail(fleet.Hover)}:     "已经在空中",
	{plan.State, plan.Detail(fleet.Moving)}:    "还在移动",
	{plan.State, plan.Detail(fleet.Returning)}: "正在返航",
	{plan.State, plan.Detail(fleet.Landing)}:   "正在降落",
	{plan.State, plan.Detail(fleet.Manual)}:    "正由飞手操控",
	{plan.State, plan.Detail(fleet.Failsafe)}:  "处于失控保护",
}
