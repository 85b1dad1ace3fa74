package phrase

import (
	"cmp"
	"fmt"
	"strings"

	"voiced/internal/fleet"
	"voiced/internal/intent"
)

// What the journal and the conversation show for a button.
const (
	HoldButton    = "按钮：全体停"
	ConfirmButton = "按钮：确认"
	CancelButton  = "按钮：取消"
	PlaceButton   = "添加地点："
)

// StateWords says what a vehicle is doing.
func StateWords(s fleet.State) string { return stateWords[s] }

// Gist writes out how an utterance was understood, before any default is filled in. It is read, and never spoken.
func (w Wording) Gist(m intent.Meaning) string {
	if m.Outcome != intent.OutcomeCommand {
		return cmp.Or(map[intent.Outcome]string{
			intent.OutcomeQuery: "询问", intent.OutcomeRecord: "记录", intent.OutcomeSite: "修改场地", intent.OutcomeNavigate: "切换画面",
			intent.OutcomeChat: "闲聊", intent.OutcomeConfirm: "确认", intent.OutcomeCancel: "取消", intent.OutcomeRepeat: "再说一遍", intent.OutcomeAsk: "需要再问",
		}[m.Outcome], "没有听懂")
	}
	var commands []string
	for _, c := range m.Commands {
		verb := cmp.Or(map[intent.Action]string{intent.Goto: "前往"}[c.Action], ActionWord(c.Action))
		words := []string{cmp.Or(w.someVehicles(c.Vehicles).String(), "全体"), verb, c.Place, directionWord(c.Direction)}
		for _, value := range []struct {
			format string
			number *float64
		}{
			{"纬度%v", c.Lat}, {"经度%v", c.Lon}, {"%v米", c.DistanceM}, {"高度%v米", c.HeightM}, {"半径%v米", c.RadiusM},
			{"每秒%.3g米", c.SpeedMPS}, {"%v度", c.Degrees}, {"%v秒", c.Seconds},
		} {
			if value.number != nil {
				words = append(words, fmt.Sprintf(value.format, *value.number))
			}
		}
		commands = append(commands, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return strings.Join(commands, "；")
}
