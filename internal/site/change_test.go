package site_test

import (
	"math/rand/v2"
	"testing"

	"voiced/internal/geo"
	"voiced/internal/grammar"
	"voiced/internal/intent"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

func TestSpokenChanges(t *testing.T) {
	s := testenv.Site(t)
	drone := s.Places[0].Moved(90, 77)
	for _, c := range []struct {
		text, name string
		objection  site.Objection
	}{
		{"把一号机当前位置记为快递点吧", "快递点", ""}, {"把一号机当前位置记为快递点", "", site.NameTaken}, {"把一号机当前位置记为营地", "", site.NameTaken},
		{"把二号机当前位置记为山顶", "", site.NoPosition}, {"把一二三号机的位置记为山顶", "", site.NoSpot}, {"把一号机当前位置记为a<b", "", site.BadName},
		{"把快递点北侧一百米记为山顶", "山顶", ""}, {"把北纬30.91东经103.71记为C区", "C区", ""}, {"把北纬95东经103记为北极", "", site.NoSpot},
		{"删除地点快递点", "快递点", ""}, {"删除地点水库", "", site.Filed},
		{"山顶周围五百米设为禁飞区", "山顶禁飞区", ""}, {"A区设为禁飞区", "A区禁飞区", ""}, {"一号机周围一百米禁飞", "一号临时禁飞区", ""},
		{"在山顶周围三百米设禁飞区", "山顶禁飞区", ""}, {"山顶设为禁飞区，半径五百米", "山顶禁飞区", ""},
		{"水库设为禁飞区", "", site.NoRadius}, {"水库周围一米设为禁飞区", "", site.BadRadius}, {"水库周围五十公里设为禁飞区", "", site.BadRadius},
		{"解除一号临时禁飞区", "一号临时禁飞区", ""}, {"取消A区禁飞区", "A区禁飞区", ""}, {"取消水库禁飞区", "", site.NothingToUndo}, {"解除变电站禁飞", "", site.Filed},
		{"取消限高", "", site.Filed}, {"限高一百五", "", site.AboveCeiling}, {"限高一米", "", site.BelowFloor}, {"限高五十", "", ""}, {"限高改为八十米", "", ""},
	} {
		m := testenv.Must(grammar.New(s))(t).Parse(c.text)
		if m.Outcome != intent.OutcomeSite {
			t.Fatalf("%s: %+v", c.text, m)
		}
		change, objection := s.Resolve(*m.Site, func(id string, _ bool) (geo.Point, bool) { return drone, id == "uav-1" })
		if objection != c.objection || objection == "" && change.Name != c.name {
			t.Errorf("%s: %+v, %q", c.text, change, objection)
		}
		if objection == "" {
			s = s.With(change)
		}
	}
	summit, _ := s.Place("山顶")
	if len(s.Changes) != 4 || s.Limits.CeilingM != 80 || summit.Distance(drone.Moved(0, 100)) > 0.01 || len(s.Zones) != 4 || !s.Zones[3].Contains(summit.Moved(45, 499)) {
		t.Errorf("the site has %+v", s.Changes)
	}
}

func TestWhatIsOnlyLikeAChangeIsNone(t *testing.T) {
	g := testenv.Must(grammar.New(testenv.Site(t)))(t)
	for _, text := range []string{
		"一号机昨天去水库溜达", "一号机位置有点偏", "把一号机设为长机", "把一号机当前位置记为山顶吗", "不要把一号机当前位置记为山顶", "把一号机当前位置记为山顶？",
		"限高五十吗", "限高五十？", "不限高五十", "水库周围五百米不是禁飞区", "水库周围五百米禁飞吗", "“取消限高”",
	} {
		if m := g.Parse(text); m.Site != nil || m.Acts() {
			t.Errorf("%s: %+v", text, m)
		}
	}
}

// Changes outlive the files that they were checked against.
func TestNoChangeLiftsWhatTheFilesSet(t *testing.T) {
	filed, random := testenv.Site(t), rand.New(rand.NewPCG(1, 1))
	s := filed
	for range 300 {
		s = s.With(site.Change{
			Kind: []intent.ChangeKind{intent.ChangePlace, intent.ChangeNoFly, intent.ChangeCeiling}[random.IntN(3)], Remove: random.IntN(2) == 0,
			Name: []string{"变电站禁飞区", "水库", "营地", ""}[random.IntN(4)], Point: geo.Point{Lat: 31, Lon: 104}, RadiusM: 10, HeightM: 300 * random.Float64(),
		})
		reservoir, _ := s.Place("水库")
		substation, _ := s.Place("变电站")
		if _, shadowed := s.Place("营地"); shadowed || s.Limits.CeilingM > 120 || reservoir.Point != filed.Places[6].Point || !s.Zones[0].Contains(substation.Point) {
			t.Fatalf("after %+v", s.Changes)
		}
	}
	if len(filed.Places) != 19 || len(filed.Zones) != 3 || filed.Limits.CeilingM != 120 {
		t.Error("the filed site was altered")
	}
}

func TestAnAreaNeedsNoPlaceOfItsName(t *testing.T) {
	s := testenv.Site(t)
	s.Places = s.Places[:1]
	s = s.With()
	area, _ := s.Area("B区")
	if place, known := s.Place("B区"); !known || !area.Contains(place.Point) || !testenv.Must(grammar.New(s))(t).Parse("一号机搜索B区").Acts() {
		t.Errorf("got %+v", place)
	}
}
