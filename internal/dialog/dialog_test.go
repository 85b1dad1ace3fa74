package dialog

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"voiced/commander"
	"voiced/internal/answer"
	"voiced/internal/event"
	"voiced/internal/fleet"
	"voiced/internal/handler"
	"voiced/internal/ledger"
	"voiced/internal/phrase"
	"voiced/internal/site"
	"voiced/internal/speak"
	"voiced/internal/testenv"
	"voiced/internal/understand"
	"voiced/store"
)

// room stands for the link and the loudspeaker. Its drones hover, and never answer.
type room struct {
	mu   sync.Mutex
	sent []string
	said string
	// audible is what the microphone hears the box say.
	audible string
	unread  []speak.Speech
	disk    atomic.Value
}

func (r *room) write() error {
	switch r.disk.Load() {
	case "disk=full":
		return syscall.ENOSPC
	case "disk=slow":
		time.Sleep(5 * time.Second)
	case "disk=panic":
		panic("bug")
	}
	return nil
}

func (r *room) Append(store.Entry) error { return r.write() }

func (r *room) Up(string) bool                      { return true }
func (r *room) Abandon(string)                      {}
func (r *room) Pause() func()                       { return func() {} }
func (r *room) Audible(time.Time, time.Time) string { return r.audible }

func (r *room) Send(o fleet.Order) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if order := fmt.Sprint(o.Vehicle, " ", o.Action); o.HeightM != nil {
		r.sent = append(r.sent, fmt.Sprint(order, " ", *o.HeightM))
	} else if o.Action != "hold" || !slices.Contains(r.sent, order) {
		r.sent = append(r.sent, order)
	}
	return nil
}

func (r *room) Say(s speak.Speech) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.said, r.unread = r.said+s.Line.String(), append(r.unread, s)
}

// play has the loudspeaker finish all that it was given.
func (r *room) play() {
	r.mu.Lock()
	unread := r.unread
	r.unread = nil
	r.mu.Unlock()
	for _, s := range unread {
		if s.Heard != nil && s.Wanted() {
			s.Heard()
			s.Ended()
		}
	}
}

func (r *room) open(t *testing.T, s *site.Site, understander *understand.Understander) *Dialog {
	log := slog.New(slog.DiscardHandler)
	journal, news := testenv.Must(store.OpenJournal(t.TempDir()))(t), NewNews(log)
	c := testenv.Must(commander.New(commander.Options{Site: s, Enabled: true, ConfirmTimeout: 30 * time.Second, Journal: journal, Link: r, Report: news.Report, Log: log}))(t)
	t.Cleanup(func() {
		c.Close()
		testenv.Check(t, journal.Close())
	})
	bus := event.NewBus(log)
	bus.Subscribe(t.Context(), "voice", 0, handler.VoiceReply(99, func(line phrase.Line) { r.Say(speak.Speech{Line: line}) }))
	d := testenv.Must(New(Options{
		Understander: understander, Commander: c, News: news, Speaker: r, Bus: bus, Capacity: 10, Log: log, SiteChanged: func(*understand.Understander) {},
		Answerer: answer.Answerer{Fleet: c, Ledger: ledger.New(nil, func(ledger.Book) error { return r.write() })}, Journal: r,
	}))(t)
	go d.Run(t.Context(), func() {})
	return d
}

// converse runs a script. A step is typed text; key:TEXT or open:TEXT for the microphone, with ~WORDS after it
// if the box was saying WORDS meanwhile; "play"; disk=full, slow or panic; or a time to wait.
func converse(t *testing.T, script string) (sent, said string) {
	s, r := testenv.Site(t), &room{}
	understander := testenv.Must(understand.New(s, understand.NewEngines()))(t)
	synctest.Test(t, func(t *testing.T) {
		d := r.open(t, s, understander)
		wait := func(length time.Duration) {
			for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(min(time.Second, time.Until(end))) {
				for i, v := range s.Vehicles {
					pad := s.Places[0].Moved(160, 40*float64(i))
					state := map[bool]fleet.State{true: fleet.Hover, false: fleet.Ground}[i < 2]
					d.commander.Telemetry(v.ID, fleet.Telemetry{Pose: fleet.Pose{Point: pad, HeightM: 50}, State: state, HeadingDeg: new(0.0), BatteryPct: new(100.0), Home: &pad})
				}
			}
			synctest.Wait()
		}
		for step := range strings.FieldsSeq(script) {
			wait(time.Millisecond)
			how, text, spoken := strings.Cut(step, ":")
			switch length, err := time.ParseDuration(step); {
			case err == nil:
				wait(length)
			case strings.HasPrefix(step, "disk="):
				r.disk.Store(step)
			case step == "play":
				r.play()
			case spoken:
				text, overBox, _ := strings.Cut(text, "~")
				turn := &turn{
					meaning: testenv.Must(d.understander.Load().Text(t.Context(), text))(t), understander: d.understander.Load(),
					began: time.Now(), speechEnded: time.Now(), spoken: true, deliberate: how == "key", overBox: overBox,
				}
				d.holdIfAsked(turn)
				d.take(turn)
			default:
				testenv.Must(d.Type(t.Context(), step))(t)
			}
		}
		wait(time.Millisecond)
	})
	// Each vehicle has its own queue, so only the order of its own commands is fixed.
	slices.SortStableFunc(r.sent, func(a, b string) int { return strings.Compare(strings.Fields(a)[0], strings.Fields(b)[0]) })
	return strings.Join(r.sent, ", "), r.said
}

func TestConversations(t *testing.T) {
	for _, c := range []struct{ script, sent, says string }{
		{"一号机去北门 确认", "uav-1 goto 50", "已发给一号机"},
		{"一号机去北门 收到 好 嗯 确认吗 一号机在哪 确认", "uav-1 goto 50", "还没有执行"},
		{"一号机去北门 不确认 确认", "", "已取消"},
		{"一号机去北门 一号机不要起飞 确认", "", "上一条指令已取消"},
		{"一号机去北门 二号机去化肥厂 确认", "", "没有这个地点"},
		{"一号机去北门 二号机随便飞飞 确认", "", "上一条指令已取消"},
		{"一号机去北门 二号机去变电站 确认", "", "目标在禁飞区内"},
		{"一号机去北门 二号机返航 确认", "uav-2 return", "上一条指令已取消"},
		{"一号机去北门 31s 确认", "", "等待超时"},
		{"一号机去北门 20s 再说一遍 20s 确认", "uav-1 goto 50", ""},
		{"一号机去北门 一号机停 确认", "uav-1 hold", "上一条指令已取消"},
		{"一号机停，二号机返航 确认", "uav-1 hold", "其余指令请重新下达"},

		{"一号机去北门 不对，高度六十 确认", "uav-1 goto 60", "飞往北门，距离三百五十米，高度六十米"},
		{"一号机去北门 不对，西门 确认", "uav-1 goto 50", "飞往西门"},
		{"一号机去北门 不对，二号机 确认", "uav-2 goto 50", ""},
		{"一号机去北门 不对，九十度 确认", "", "意思不明确"},
		{"返航 二号机 确认", "uav-2 return", "哪一台？"},
		{"一号机上升 十米 确认", "uav-1 goto 60", "多少米？"},
		{"一号机左转 九十度 确认", "uav-1 turn", "左转九十度"},
		{"一号机去化肥厂 北门 确认", "uav-1 goto 50", "去哪里？"},
		{"一号机上升 21s 十米 确认", "", "要做什么？"},
		{"二号机去北门 取消 再高十米 确认", "uav-2 goto 60", ""},
		{"二号机去北门 取消 121s 让它返航 确认", "", "哪一台？"},
		{"二号机去北门 十七号机起飞 返航 确认", "", "哪一台？"},
		{"一号机去北门二号机去东门 返航 确认", "", "哪一台？"},
		{"机器狗去北门 无人机返航 确认", "", "哪一台？"},
		{"二号机去西门 取消 一号机去那里 确认", "uav-1 goto 50", "一号机，飞往西门"},

		{"二号机电量多少 让它返航 确认", "uav-2 return", ""},
		{"二号机电量多少 谁离学校最近 让它返航 确认", "", "哪一台？"},
		{"一号机去北门 一号机开探照灯 确认", "", "不支持"},
		{"一号机去北门 打车三十五 五号机在哪 确认", "uav-1 goto 50", "已记录，打车三十五元"},
		{"一号机去北门 二号机在哪 有什么告警 确认", "uav-1 goto 50", "这个问题我还不会回答"}, // with no watcher, it panics
		{"二号机电量多少 它在哪", "", "二号机在指挥部南约四十米"},
		{"一号机去化工厂北侧 三百米 确认", "uav-1 goto 50", "飞往化工厂北侧三百米"},
		{"一号机去化工厂北侧三百米 不对，西门 确认", "uav-1 goto 50", "飞往西门，"},

		{"open:打车35 500ms open:吃饭50 2s", "", "已记录，打车三十五元，吃饭五十元。"},
		{"open:打车35 open:一共花了多少钱", "", "已记录，打车三十五元。一共花了三十五元"},
		{"open:打车35 open:一号机停 2s", "uav-1 hold", "已记录，打车三十五元"},
		{"disk=full 打车35 一共花了多少钱 一号机返航 确认", "uav-1 return", "这条没有记下。还没有记过开销"},
		{"disk=panic 打车35 一号机返航 确认", "uav-1 return", "这条没有记下"},
		{"disk=slow 打车35 吃饭50 一号机返航 确认 5s", "uav-1 return", "这条还没有记下。注意，存储出错，这条没有记下。一号机，返航"},
		{"disk=slow 打车35 5s", "", "这条还没有记下。已记录，打车三十五元"},

		{"把二号机当前位置记为发现点 一号机去发现点，高度八十 确认", "uav-1 goto 80", "飞往发现点，距离四十米"},
		{"二号机在哪 把这里记为发现点 一号机去那里，高度八十 确认", "uav-1 goto 80", "是二号机现在的位置"},
		{"把这里记为发现点", "", "请说明是哪一台"},
		{"把一号机当前位置记为画工厂", "", "容易听错"},
		{"一号机去北门 限高四十 确认 确认", "", "上一条指令已取消。限高改为四十米。现在限高四十米"},
		{"一号机去北门 限高两百 确认", "", "语音不能放宽"},
		{"一号机去北门 限高三四米 确认", "", "上一条指令已取消"},
		{"一号机去北门 不要限高五十 确认", "", "上一条指令已取消"},
		{"限高四十 一号机去北门，高度六十 确认 二号机去东门，高度七十", "uav-1 goto 60", "高度七十米"},
		{"限高四十 31s 确认 一号机去北门，高度六十 确认", "uav-1 goto 60", "等待超时"},
		{"限高六十 确认 一号机去北门，高度七十 确认", "", "超过限高六十米"},
		{"限高六十 确认 取消限高 确认 一号机去北门，高度七十 确认", "uav-1 goto 70", ""},
		{"key:限高四十 key:确认", "", "请先听完"},
		{"open:限高四十 play open:确认 open:确认一号机 一号机去北门 确认", "uav-1 goto 50", "请按住通话键"},
		{"一号机去北门 确认 北门周围一百米设为禁飞区 确认", "uav-1 goto 50, uav-1 hold", "一号机已被叫住"},
		{"取消变电站禁飞区 确认 一号机去变电站 确认", "", "语音不能解除"},
		{"disk=full 北门周围一百米设为禁飞区 确认 一号机去北门 确认", "", "没能保存"},

		{"key:一号机返航 key:确认", "", "请先听完"},
		{"key:一号机返航 确认 确认", "uav-1 return", "请先听完"},
		{"key:一号机返航 play key:确认", "uav-1 return", ""},
		{"key:一号机返航 play key:确认~确认吗", "", "还没有执行"},
		{"key:一号机返航 play key:确认~二号机已接受", "uav-1 return", ""},
		{"key:一号机去北门 play key:一号机飞往北门距离350米高度50米确认 key:确认", "uav-1 goto 50", ""},
		{"key:三号机起飞 key:不对，高度八十 play key:确认", "uav-3 takeoff 80", ""},

		{"open:一号机返航 1200ms play open:确认一号机", "", "请先听完"},
		{"open:一号机返航 1300ms play open:确认", "", "请按住通话键"},
		{"open:一号机返航 2s play open:确认二号机", "", "编号不对"},
		{"open:一号机返航 2s play open:确认一号机~一号机返航", "", ""},
		{"open:一号机返航 2s play open:大家注意脚下 open:一号机返航~一号机返航 open:确认一号机", "uav-1 return", ""},
		{"open:一号机返航 1s open:三号机起飞 1s play open:取消 key:确认", "", "一号机，返航。三号机，起飞"},
		{"open:一号机返航 2s play open:二号机返航 key:确认", "", "请先听完"},
		{"open:一号机返航 open:二号机去化肥厂 2s play key:确认", "", "上一条指令已取消"},
		{"open:一号机返航 open:二号机停 2s play key:确认", "uav-2 hold", "上一条指令已取消"},
		{"open:一号机停住~一号机已停住", "", ""},
		{"open:一号机悬停~一号机没听懂", "uav-1 hold", ""},
		{"一号机去北门 open:停~一号机已停住", "uav-1 hold, uav-2 hold", "上一条指令已取消"},
		{"key:一号机返航 play open:请先停完~请先听完一号机 key:确认", "uav-1 return", ""},
		{"open:请先停完，一号机停~请先听完一号机返航", "uav-1 hold, uav-2 hold", ""},
		{"open:先停~请先听完", "uav-1 hold, uav-2 hold", ""},
		{"key:确认~确认吗", "", "现在没有等待"},
		{"open:一号机停~一号机已接受", "uav-1 hold", ""},
	} {
		if sent, said := converse(t, c.script); sent != c.sent || !strings.Contains(said, c.says) {
			t.Errorf("%s\nsent %q, want %q\nsaid %s\nwant %s", c.script, sent, c.sent, said, c.says)
		}
	}
}
