package phrase

import (
	"slices"
	"time"

	"voiced/internal/alarm"
)

// alarmWords give each kind's beginning and its end.
var alarmWords = map[alarm.Kind][2]string{
	alarm.Failsafe:        {"进入失控保护", "已退出失控保护"},
	alarm.BatteryCritical: {"电量严重不足", ""},
	alarm.TurnHome:        {"电量只够返航", ""},
	alarm.Silent:          {"失去联系", "已恢复联系"},
	alarm.Pilot:           {"已由飞手接管", "已结束手动操控"},
	alarm.InZone:          {"在禁飞区内", "已不在禁飞区内"},
	alarm.NearZone:        {"接近禁飞区", ""},
	alarm.Outside:         {"已离开作业范围", "已回到作业范围"},
	alarm.NearEdge:        {"接近作业范围边界", ""},
	alarm.TooHigh:         {"高度超过限高", ""},
	alarm.Link:            {"通信中断", "通信已恢复"},
	alarm.Microphone:      {"麦克风不可用", "麦克风已恢复"},
	alarm.TalkKey:         {"通话键不可用", "通话键已恢复"},
	alarm.Storage:         {"存储无法写入", "存储已恢复"},
	alarm.DiskLow:         {"磁盘空间不足", "磁盘空间已恢复"},
}

// Alarm words an alarm, or its end.
func (w Wording) Alarm(a alarm.Alarm) Line {
	if a.Cleared {
		return sentence(w.trouble(a))
	}
	return sentence(Line{"注意"}, w.trouble(a))
}

func (w Wording) trouble(a alarm.Alarm) (line Line) {
	if a.Vehicle != "" {
		line = Line{w.vehicle(a.Vehicle)}
	}
	if a.Cleared {
		return append(line, alarmWords[a.Kind][1])
	}
	switch line = append(line, alarmWords[a.Kind][0]); {
	case a.Zone != "":
		return append(line, Comma, a.Zone)
	case a.Kind == alarm.TurnHome:
		return slices.Concat(line, Line{Comma, "还剩"}, percent(a.BatteryPct), Line{Comma, "该返航了"})
	case a.Kind == alarm.BatteryCritical:
		return slices.Concat(line, Line{Comma, "还剩"}, percent(a.BatteryPct), Line{Comma, "请立即返航或降落"})
	}
	return line
}

// Alarms lists those that stand.
func (w Wording) Alarms(active []alarm.Alarm) Line {
	if len(active) == 0 {
		return sentence(Line{"现在没有告警"})
	}
	return listed(active, "项", func(a alarm.Alarm) Line { return sentence(w.trouble(a)) })
}

// PastAlarm recalls one that has ended.
func (w Wording) PastAlarm(a alarm.Alarm, ago time.Duration) Line {
	a.Zone = ""
	words := w.trouble(a)
	if cut := slices.Index(words, Comma); cut >= 0 {
		words = words[:cut]
	}
	return sentence(append(span(ago), "前有过告警"), words)
}
