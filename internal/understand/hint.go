package understand

import (
	"slices"
	"strings"

	"voiced/internal/numeral"
	"voiced/internal/pinyin"
	"voiced/internal/site"
)

const (
	maxHintChars    = 160
	maxHintVehicles = 6
)

// hintFor writes sample orders with the site's names, which steers spelling and script.
// It must hold nothing that sounds like a confirmation.
func hintFor(s *site.Site) string {
	var vehicles, places, aliases []string
	for _, v := range s.Vehicles[:min(len(s.Vehicles), maxHintVehicles)] {
		vehicles = append(vehicles, map[bool]string{true: numeral.Spell(float64(v.Number)) + "号机", false: "机器狗"}[v.Flies()])
		vehicles = append(vehicles, v.Aliases[:min(1, len(v.Aliases))]...)
	}
	for _, place := range s.Places {
		places, aliases = append(places, place.Name), append(aliases, place.Aliases...)
	}
	vehicles, orders := slices.DeleteFunc(vehicles, suggestsConfirming), "停。"
	for i, order := range []string{"起飞", "返航", "向北飞五十米", "上升二十米", "下降到三十米", "降落", "左转九十度", "拍照", "悬停"} {
		if i < len(vehicles) {
			order = vehicles[i] + order
		}
		orders += order + "。"
	}
	hint := "派无人机飞往"
	for _, name := range slices.DeleteFunc(slices.Concat(places, aliases), suggestsConfirming) {
		if len([]rune(hint+name+orders)) < maxHintChars {
			hint += name + "、"
		}
	}
	return strings.TrimSuffix(hint, "、") + "。" + orders
}

func suggestsConfirming(name string) bool { return pinyin.Resemblance("确", name) > 0 }
