package eval

import (
	"voiced/internal/site"
)

// Script gives sentences that cover a site's vehicles and places, the commonest orders, and what must do nothing.
func Script(s *site.Site) (script []Case) {
	const maxPlaces = 30
	orders := []string{"返航", "向北走五十米", "向西南走二百五十米", "左转九十度", "停", "不要返航", "返航了吗", "还有多少电", "起飞", "上升十四米", "下降到四十米", "降落"}
	for _, place := range s.Places[:min(len(s.Places), maxPlaces)] {
		orders = append(orders, "去"+place.Name)
	}
	for i, order := range orders {
		script = append(script, Case{Text: s.Vehicles[i%len(s.Vehicles)].Spoken() + order})
	}
	for _, text := range []string{"确认", "取消", "停", "不确认", "确认吗", "收到", "全体返航"} {
		script = append(script, Case{Text: text})
	}
	return script
}
