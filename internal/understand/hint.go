package understand

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"voiced/internal/pinyin"
	"voiced/internal/site"
)

// maxHintPlaceChars bounds the list of places, because every utterance pays for the hint's length.
const maxHintPlaceChars = 100

// hintValues matches the values of the sample orders, which a recogniser is apt to copy when it cannot hear.
var hintValues = regexp.MustCompile(`向左|高度(五十|50)|飞(三十|30)|[^百\d](二十五|25)`)

// hintFor lists the site's places and writes sample orders for its vehicles, which steers spelling and script.
// Without its questions and negation, the recogniser drops a faint 吗. It must hold nothing that sounds like a confirmation.
func hintFor(s *site.Site) string {
	var vehicles, places, aliases []string
	for _, v := range s.Vehicles {
		vehicles = append(append(vehicles, strings.Replace(v.Spoken(), "一号机器狗", "机器狗", 1)), v.Aliases[:min(1, len(v.Aliases))]...)
	}
	for _, place := range s.Places {
		places, aliases = append(places, place.Name), append(aliases, place.Aliases...)
	}
	var hint, list string
	for _, name := range slices.Concat(places, aliases) {
		if utf8.RuneCountInString(list+name) < maxHintPlaceChars && !suggestsConfirming(name) {
			list += name + "、"
		}
	}
	if list != "" {
		hint = "地点：" + strings.TrimSuffix(list, "、") + "。"
	}
	vehicles, hint = append(slices.DeleteFunc(vehicles, suggestsConfirming), "无人机"), hint+"停。"
	for i, order := range []string{"派%s去那里，高度五十米。", "%s起飞了吗？", "%s不要返航。", "%s向左飞三十米。", "%s下降到二十五米。", "让%s降落吗？", "%s悬停，拍照，停止录像。"} {
		name := vehicles[i%len(vehicles)]
		if number, isDrone := strings.CutSuffix(name, "号机"); isDrone && i == 0 {
			name = number + "号无人机"
		}
		hint += fmt.Sprintf(order, name)
	}
	return hint
}

func suggestsConfirming(name string) bool { return pinyin.Resemblance("确", name) > 0 }
