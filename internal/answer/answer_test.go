package answer

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/commander"
	"voiced/internal/alarm"
	"voiced/internal/fleet"
	"voiced/internal/grammar"
	"voiced/internal/intent"
	"voiced/internal/ledger"
	"voiced/internal/plan"
	"voiced/internal/site"
	"voiced/internal/testenv"
	"voiced/store"
)

type noLink struct{ fleet.Link }

func (noLink) Up(string) bool { return true }

// frozen answers from a fixed situation, and tries commands with a real commander.
type frozen struct {
	*commander.Commander
	situation plan.Situation
}

func (f frozen) Situation() plan.Situation { return f.situation }

func (f frozen) Try(c intent.Command) ([]plan.Plan, []plan.Finding) {
	for id, status := range f.situation.Vehicles {
		f.Telemetry(id, status.Telemetry)
	}
	return f.Commander.Try(c)
}

func asker(t testing.TB, s plan.Situation, book ledger.Book) func(string) string {
	journal := testenv.Must(store.OpenJournal(t.TempDir()))(t)
	c := testenv.Must(commander.New(commander.Options{Site: s.Site, Journal: journal, Link: noLink{}, Report: func(plan.Report) {}, Log: slog.New(slog.DiscardHandler)}))(t)
	t.Cleanup(func() {
		c.Close()
		testenv.Check(t, journal.Close())
	})
	a, g := Answerer{frozen{c, s}, alarm.NewWatcher(func(alarm.Alarm) {}), ledger.New(book, nil)}, testenv.Must(grammar.New(s.Site))(t)
	a.Alarms.Observe(s, time.Now())
	return func(text string) string {
		m := g.Parse(text)
		if m.Query == nil {
			t.Fatalf("%s is no question: %+v", text, m)
		}
		return a.Answer(*m.Query, time.Now()).String()
	}
}

func busy(t *testing.T) plan.Situation {
	s := testenv.Parked(testenv.Site(t))
	place := func(name string) site.Place { p, _ := s.Site.Place(name); return p }
	testenv.Hover(s, "uav-1", place("化工厂").Moved(135, 120), 50)
	testenv.Hover(s, "uav-2", place("B区").Point, 80)
	testenv.Alter(s, "uav-2", func(v *plan.Status) {
		v.State, v.BatteryPct, v.SpeedMPS = fleet.Moving, new(45.0), new(10.0)
		v.Route = []plan.Step{{Action: intent.Goto, Place: "水库", From: v.Pose, To: fleet.Pose{Point: place("水库").Point, HeightM: 80}, CruiseMPS: 10}}
	})
	testenv.Hover(s, "uav-3", place("A区").Point, 30)
	testenv.Alter(s, "uav-3", func(v *plan.Status) { v.Age = 2 * time.Minute })
	s.Vehicles["uav-12"] = plan.Status{LinkUp: true}
	area, _ := s.Site.Area("A区")
	s.Searches = []plan.Search{{Place: "A区", Vehicle: "uav-3", Lanes: area.Lanes(61, 10), Done: 2}}
	return s
}

func TestAnswers(t *testing.T) {
	now := time.Now()
	ask := asker(t, busy(t), ledger.Book{
		{Number: 1, Time: now.AddDate(0, 0, -2), Record: intent.Record{Kind: intent.Expense, Label: "打车", Amount: 35}},
		{Number: 2, Time: now.Add(-time.Microsecond), Record: intent.Record{Kind: intent.Expense, Label: "吃饭", Amount: 50.5}},
		{Number: 3, Time: now, Record: intent.Record{Kind: intent.Note, Text: "东门发现两人"}},
	})
	const old = "三号机没有实时数据，这是两分钟前的旧数据。"
	for question, want := range map[string]string{
		"一号机在哪":  "一号机在化工厂东南约一百二十米，高度五十米。",
		"猎鹰在哪":   "三号机在A区上空，高度三十米。" + old,
		"十二号机在哪": "十二号机还没有任何数据。",
		"化工厂在哪":  "化工厂在起飞点东北约七百八十米。",
		"化工厂的坐标": "化工厂的坐标，北纬三十点九零五四一，东经一百零三点七零五二三。",

		"一号机现在多高": "一号机高度五十米。",
		"哪架飞得最高":  "最高的是二号机。二号机高度八十米。十二号机还没有任何数据。",

		"东门到西门多少米":    "东门到西门约八百米。",
		"从营地到李家沟有几公里": "指挥部到李家沟约九千八百米。",
		"一号机离化工厂多远":   "一号机到化工厂约一百二十米。",
		"一号机离起飞点多远":   "一号机到起飞点约七百八十米。",
		"一号机离猎鹰多远":    "一号机到三号机约六百五十米。" + old,

		"哪架无人机离滑坡点最近":   "离滑坡点最近的是三号机，相距约三百六十米。" + old,
		"离一号机最近的地点是哪里":  "离一号机最近的是化工厂，相距约一百二十米。",
		"化工厂附近有什么":      "化工厂周围五百米内有一号机，东南约一百二十米。",
		"北门周围三百米内有哪些地点": "北门周围三百米内有仓库，西南约两百九十米。",

		"二号机在不在B区": "二号机在B区内。",
		"一号机在不在B区": "一号机不在B区内。",
		"现在谁在B区":   "B区内有二号机。" + old + "十二号机还没有任何数据。",
		"A区有多大":    "A区面积约十二万平方米。",
		"水库有多大":    "水库只是一个点，没有划定范围。",
		"变电站能不能飞":  "变电站在变电站禁飞区内，是禁飞区，不能飞。",
		"采石场那边禁飞吗": "采石场不在禁飞区内。",
		"哪里禁飞":     "现在限高一百二十米。禁飞区有变电站禁飞区。",

		"二号电量":         "二号机电量百分之四十五，还能工作约五分钟。",
		"哪架飞机电量最低":     "最低的是二号机。二号机电量百分之四十五。十二号机还没有任何数据。",
		"七号机去滑坡点还回得来吗": "七号机能到滑坡点并返回，单程约一千两百米，约两分钟。",
		"七号机能到采石场吗":    "去不了，七号机航线穿过禁飞区，变电站禁飞区。",
		"二号机回得来吗":      "二号机回得来，电量百分之四十五，返航需要百分之八。",

		"二号机状态":     "二号机在线，正在移动，高度八十米，速度每秒十米，电量百分之四十五。",
		"报告状态":      "三号机失去联系。二号机正在移动。一号机正在悬停。七号机，一号机器狗在地面待命。十二号机还没有任何数据。",
		"有没有空闲的无人机": "空闲的有一号机，七号机。",
		"二号机还有多久到":  "二号机正在前往水库，还有约一千一百米，还需约两分钟。",
		"A区搜了多少":    "A区已搜百分之四十，共五条航线，完成两条，搜索已中断。",
		"B区搜了多少":    "B区还没有开始搜索。",
		"三号机有报警吗":   "三号机失去联系。",
		"一号机有报警吗":   "现在没有告警。",

		"一共花了多少钱": "一共花了八十五点五元，共两笔。",
		"今天花了多少钱": "一共花了五十点五元，共一笔。",
		"打车花了多少钱": "打车一共花了三十五元，共一笔。",
		"刚才记了什么":  "最近记的是，东门发现两人。",
	} {
		if got := ask(question); got != want {
			t.Errorf("%s\n got %s\nwant %s", question, got, want)
		}
	}
}

// The router and the LLM can give any kind of question any names, or none.
func TestEveryQuestionGetsAnAnswer(t *testing.T) {
	random, bare := rand.New(rand.NewPCG(1, 1)), testenv.Must(site.Load(testenv.WriteFile(t, t.TempDir(), "site.yaml", "vehicles: [{id: uav-1, number: 1}]")))(t)
	some := func(of []string) (picked []string) {
		for _, i := range random.Perm(len(of))[:random.IntN(min(4, len(of)+1))] {
			picked = append(picked, of[i])
		}
		return picked
	}
	for _, s := range []plan.Situation{busy(t), {Site: bare}, {Site: bare, Vehicles: map[string]plan.Status{"uav-1": {Telemetry: fleet.Telemetry{State: fleet.Hover}}}}} {
		journal := testenv.Must(store.OpenJournal(t.TempDir()))(t)
		c := testenv.Must(commander.New(commander.Options{Site: s.Site, Journal: journal, Link: noLink{}, Report: func(plan.Report) {}}))(t)
		a, places := Answerer{Fleet: frozen{c, s}, Alarms: alarm.NewWatcher(nil)}, []string{}
		for _, place := range s.Site.Places {
			places = append(places, place.Name)
		}
		for range 200 {
			for kind := range strings.FieldsSeq("position height distance nearest nearby in_area area_size zone battery can_reach status available progress alerts records") {
				q := intent.Query{Kind: intent.QueryKind(kind), Vehicles: some(s.Site.VehicleIDs(func(site.Vehicle) bool { return true })), Places: some(places)}
				q.Aspects = slices.DeleteFunc(intent.Aspects(), func(intent.Aspect) bool { return random.IntN(5) > 0 })
				if text := a.Answer(q, time.Now()).String(); !strings.HasSuffix(text, "。") {
					t.Fatalf("%+v: %q", q, text)
				}
			}
		}
		c.Close()
		testenv.Check(t, journal.Close())
	}
}

func BenchmarkAnswersAmongTenThousandPlaces(b *testing.B) {
	dir, random := b.TempDir(), rand.New(rand.NewPCG(1, 1))
	rows := []string{"name,lat,lon", "化工厂,30.905,103.705", "水库,30.89,103.69"}
	for i := range 10_000 {
		rows = append(rows, fmt.Sprintf("点%d,%f,%f", i, 30.8+0.2*random.Float64(), 103.6+0.2*random.Float64()))
	}
	testenv.WriteFile(b, dir, "places.csv", strings.Join(rows, "\n"))
	s := testenv.Must(site.Load(testenv.WriteFile(b, dir, "site.yaml", "datum: wgs84\nplaces: places.csv\nvehicles: [{id: a, number: 1}, {id: b, number: 2}]")))(b)
	ask, millis := asker(b, testenv.Parked(s), nil), []float64{}
	for range 100 {
		for _, question := range []string{"一号机在哪", "化工厂附近有什么", "离二号机最近的地点是哪里", "化工厂到水库多远", "一号机去水库还回得来吗"} {
			began := time.Now()
			ask(question)
			millis = append(millis, time.Since(began).Seconds()*1000)
		}
	}
	slices.Sort(millis)
	b.ReportMetric(millis[len(millis)/2], "p50-ms")
	b.ReportMetric(millis[len(millis)*99/100], "p99-ms")
}
