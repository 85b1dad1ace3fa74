package e2e

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"voiced/audio"
	"voiced/internal/dialog"
	"voiced/internal/geo"
	"voiced/internal/link"
	"voiced/internal/models"
	"voiced/internal/testenv"
	"voiced/internal/testenv/peer"
)

var basePad = geo.Point{Lat: 30.9, Lon: 103.7}

// fleetSite has 化工厂 close by, and 采石场 too far to be reached before a test has moved on.
func (b *box) fleetSite(vehicles ...string) {
	near, far := basePad.Moved(60, 100), basePad.Moved(270, 4000)
	testenv.WriteFile(b.t, b.dir, "places.csv", fmt.Sprintf("名称,纬度,经度\n化工厂,%v,%v\n采石场,%v,%v\n", near.Lat, near.Lon, far.Lat, far.Lon))
	testenv.WriteFile(b.t, b.dir, "site.yaml", "datum: wgs84\nplaces: places.csv\nvehicles:\n  - {"+strings.Join(vehicles, "}\n  - {")+"}\n")
}

// runWith gives each peer's broker its id. The usual broker is one that does not exist.
func (b *box) runWith(peers map[string]*peer.Peer) {
	settings := silent + "threads: 1\nrecogniser: {second_opinion: none}\nmqtt: {url: 'tcp://" + testenv.FreeAddress(b.t) + "'}\nbrokers:\n"
	for id, p := range peers {
		if p.BrokerURL != "" {
			settings += fmt.Sprintf("  %s: {url: '%s'}\n", id, p.BrokerURL)
		}
	}
	testenv.WriteFile(b.t, b.dir, "voiced.yaml", settings)
	b.run()
}

func (b *box) awaitReady(name string) {
	testenv.Eventually(b.t, name, func() bool {
		time.Sleep(300 * time.Millisecond)
		return b.say(name+"去化工厂").Proposal != ""
	})
	b.say("取消")
}

// The daemons take turns at the processor, so that none falls behind its vehicle.
var recognising sync.Mutex

func (b *box) speak(text string) dialog.Reply {
	recognising.Lock()
	defer recognising.Unlock()
	testenv.WriteFile(b.t, b.dir, "said.wav", string(audio.EncodeWAV(testenv.Synthetic(b.t, text), audio.Rate)))
	return b.say("--wav", "said.wav")
}

// The speech is synthetic, and the vehicles are simulated.
func TestTheSameSpokenScenarioOnEveryProtocol(t *testing.T) {
	for _, kind := range []string{peer.STOMP, peer.Dock, peer.RC, peer.JSON, peer.CopterUDP, peer.PX4TCP, peer.AGV} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			b, p := newBox(t).withModels(models.SileroVAD, models.WhisperBase), peer.Start(t, kind, "v", basePad)
			name := map[bool]string{true: "一号机", false: "机器狗"}[p.Flies]
			b.fleetSite("id: v, number: 1, " + p.Keys)
			b.runWith(map[string]*peer.Peer{"v": p})
			b.awaitReady(name)
			spoken := map[string]bool{}
			say := func(text string) dialog.Reply { // a sentence is spoken once, and typed when it comes again
				if spoken[text] {
					return b.say(text)
				}
				spoken[text] = true
				return b.speak(text)
			}
			command := func(text, outcome string) {
				t.Helper()
				if reply := say(name + text); reply.Proposal == "" {
					t.Fatalf("%s gave %s", text, reply.Reply)
				}
				say("确认")
				b.await(outcome)
			}
			hold := func() {
				say("停")
				b.await("已停住")
			}
			if len(p.Orders()) > 0 {
				t.Errorf("before any confirmation it was sent %q", p.Orders())
			}
			command("前往化工厂", "已到达化工厂")

			p.Fault("reject")
			command("前往采石场", "拒绝移动")
			p.Fault("mute")
			command("前往采石场", "移动结果不明，没有应答")
			p.Fault("none")
			b.say(name + "停")
			b.await("已停住")

			command("前往采石场", "已接受")
			hold()

			command("前往采石场", "已接受")
			p.Fault("manual")
			b.await("未能完成移动")
			testenv.Eventually(t, "the alarm to stand", func() bool {
				time.Sleep(300 * time.Millisecond)
				return strings.Contains(b.say("有什么告警").Reply, "已由飞手接管")
			})
			b.wantRefusal(say(name+"前往化工厂"), "state")
			p.Fault("none")
			b.await("已结束手动操控")

			sent := len(p.Orders())
			say(name + "前往化工厂")
			p.Cut(true)
			b.await("指令已作废")
			say("确认")
			p.Cut(false)
			if b.awaitReady(name); len(p.Orders()) > sent {
				t.Errorf("after the cut it was sent %q", p.Orders()[sent:])
			}

			command("返航", "已回到起飞点")
			journal := testenv.Must(b.voiced("log", "--json"))(t)
			if got := strings.Count(journal, `"type":"command"`); got != 8 {
				t.Errorf("the journal has %d commands:\n%s", got, journal)
			}
		})
	}
}

func TestAMixedFleetWithAWatchedVehicleAndAReload(t *testing.T) {
	t.Parallel()
	b, peers, vehicles := newBox(t), map[string]*peer.Peer{}, []string{}
	for i, kind := range []string{peer.Dock, peer.CopterSerial, peer.JSON, peer.AGV, peer.PX4MQTT} {
		id := fmt.Sprint("v", i+1)
		peers[id] = peer.Start(t, kind, id, basePad.Moved(160, 40*float64(i)))
		vehicles = append(vehicles, fmt.Sprintf("id: %s, number: %d, watch: %v, %s", id, i+1, kind == peer.JSON, peers[id].Keys))
	}
	b.fleetSite(vehicles[:4]...)
	b.runWith(peers)
	b.fleetSite(vehicles...)
	b.signal(syscall.SIGHUP)
	b.await("reloaded the site")
	for _, name := range []string{"一号机", "二号机", "五号机", "机器狗"} {
		b.awaitReady(name)
	}
	b.wantRefusal(b.say("三号机起飞"), "unsupported")
	b.say("所有无人机起飞，机器狗去采石场")
	b.say("确认")
	testenv.Eventually(t, "three take-offs", func() bool { return strings.Count(b.output.String(), "已到达高度三十米") == 3 })

	peers["v5"].Cut(true)
	b.await("通信中断")
	if reply := b.say("停").Reply; !strings.Contains(reply, "五号机通信中断，叫不住") || !strings.Contains(reply, "正在叫住一号机，二号机，四号机器狗") {
		t.Errorf("a hold with one link cut gave %s", reply)
	}
	b.await("四号机器狗已停住")
	b.fleetSite(append(vehicles, "id: v6, number: 6, broker: nowhere")...)
	b.signal(syscall.SIGHUP)
	b.await("none named")
	if b.say("二号机返航").Proposal == "" || len(peers["v3"].Orders()) > 0 {
		t.Errorf("the old site is gone, or the watched vehicle was sent %q", peers["v3"].Orders())
	}
}

func TestTheExampleVehicleAndVoicedKeepToTheSchemas(t *testing.T) {
	t.Parallel()
	b, broker := newBox(t), testenv.NewMosquitto(t, "")
	spy, compiler := link.New(testenv.Must(link.ParseBroker("tcp://"+broker.Address))(t), slog.New(slog.DiscardHandler)), jsonschema.NewCompiler()
	compiler.AssertFormat()
	var verdicts syncBuffer
	for _, kind := range []string{"telemetry", "command", "reply"} {
		schema := testenv.Must(compiler.Compile(filepath.Join(testenv.Root(), "docs", "schemas", kind+".schema.json")))(t)
		if schema.Validate(map[string]any{"id": "a", "action": "goto", "lat": 1.0}) == nil {
			t.Errorf("the %s schema allows anything", kind)
		}
		spy.Subscribe("voiced/v1/vehicles/+/"+kind, func(_ string, payload []byte) {
			message, _ := jsonschema.UnmarshalJSON(bytes.NewReader(payload))
			_, _ = fmt.Fprintln(&verdicts, kind, schema.Validate(message))
		})
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go spy.Run(ctx)
	host, port, _ := net.SplitHostPort(broker.Address)
	testenv.Start(t, peer.Python(t, "paho.mqtt", filepath.Join(testenv.Root(), "examples", "vehicle.py"), "v", "30.9", "103.7", host, port))
	b.fleetSite("id: v, number: 1, broker: v")
	b.runWith(map[string]*peer.Peer{"v": {BrokerURL: "tcp://" + broker.Address}})
	b.awaitReady("一号机")
	for _, turn := range [][2]string{{"起飞到五米然后向北飞二十米", "已到位"}, {"右转九十度", "拒绝转向"}, {"去采石场", "已接受"}, {"停", "已停住"}, {"返航", "已回到起飞点"}} {
		b.say("一号机" + turn[0])
		b.say("确认")
		b.await(turn[1])
	}
	all := verdicts.String()
	if strings.Count(all, "\n") != strings.Count(all, " <nil>\n") || strings.Count(all, "command") < 6 || !strings.Contains(all, "reply") {
		t.Errorf("the schemas say:\n%s", all)
	}
}
