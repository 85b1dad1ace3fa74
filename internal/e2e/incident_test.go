package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"voiced/internal/handler"
	"voiced/internal/link"
	"voiced/internal/models"
	"voiced/internal/testenv"
)

func (b *box) wantReply(text, want string) {
	b.t.Helper()
	if reply := b.say(text).Reply; !strings.Contains(reply, want) {
		b.t.Fatalf("%s: got %s, want %s", text, reply, want)
	}
}

func (b *box) wantFile(name string, wants ...string) {
	b.t.Helper()
	content := string(testenv.Must(os.ReadFile(filepath.Join(b.dir, name)))(b.t))
	for _, want := range wants {
		if !strings.Contains(content, want) {
			b.t.Errorf("%s lacks %s", name, want)
		}
	}
}

func TestADeploymentFromAnEmptySiteToTheReport(t *testing.T) {
	b := newBox(t)
	testenv.WriteFile(t, b.dir, "site.yaml", "name: 河谷\nvehicles: [{id: uav-1, number: 1, endurance_min: 600}, {id: uav-2, number: 2, endurance_min: 600}, {id: uav-12, number: 12}]")
	testenv.WriteFile(t, filepath.Join(b.dir, "handbook"), "扫描件.md", "\x00\x01")
	b.launch(silent+"handbook: handbook\n", 25)
	if !strings.Contains(b.output.String(), "扫描件.md: not text") {
		t.Error("the unreadable file was not named")
	}
	fly := func(text, until string) {
		t.Helper()
		b.wantReply(text, "确认吗")
		b.wantReply("确认", "已发给")
		b.await(until)
	}

	b.wantReply("一号机在哪", "一号机在起飞点")
	b.wantReply("把一号机当前位置记为营地", "已记下地点营地")
	fly("一号机去营地北侧六百米，高度六十", "一号机已到达营地北侧六百米")
	b.wantReply("一号机在哪", "一号机在营地北约六百米，高度六十米")
	b.wantReply("记录一号机发现一人", "位置已记下")
	b.wantReply("把一号机当前位置记为发现点", "已记下地点发现点")
	b.wantReply("有人溺水怎么急救", "根据示例现场手册，溺水")
	b.wantReply("把营地东侧五百米记为油库", "已记下")
	b.wantReply("油库周围两百米设为禁飞区", "确认吗")
	b.wantReply("确认", "已设立油库禁飞区")
	b.wantReply("限高八十", "确认吗")
	b.wantReply("确认", "现在限高八十米")
	b.wantReply("打车35，吃饭50", "已记录")
	fly("一号机搜索发现点周围两百米，高度七十", "一号机已接受")
	testenv.Eventually(t, "two lanes", func() bool {
		time.Sleep(200 * time.Millisecond)
		reply := b.say("发现点搜了多少").Reply
		return !strings.Contains(reply, "完成零条") && !strings.Contains(reply, "完成一条")
	})
	b.wantReply("上一条记错了，应该是四十五", "已作废，吃饭五十元")

	b.kill()
	sent := strings.Count(b.wire.String(), "\n")
	b.start()

	b.wantReply("一共花了多少钱", "八十元")
	b.wantRefusal(b.say("二号机去油库"), "no_fly")
	b.wantRefusal(b.say("二号机去发现点，高度九十"), "ceiling")
	b.wantReply("发现点搜了多少", "搜索已中断")
	if more := strings.Count(b.wire.String(), "\n") - sent; more > 1 { // one may have been on its way at the kill
		t.Errorf("%d orders were sent after the kill", more)
	}
	fly("一号机返航", "一号机已回到起飞点")
	b.publish("voiced/v1/sim/uav-1/fault", "battery=100")
	b.wantReply("一号机继续", "起飞，继续搜索发现点")
	b.wantReply("确认", "已发给")
	b.await("一号机已搜完发现点")
	b.wantReply("发现点搜了多少", "已全部搜完")
	b.publish("voiced/v1/sim/uav-1/fault", "battery=19")
	b.await("注意，一号机电量只够返航")
	b.signal(syscall.SIGHUP)
	b.await("reloaded the site")
	b.wantRefusal(b.say("二号机去油库"), "no_fly")

	b.env = append(b.env, "TZ=Asia/Shanghai")
	check := func() {
		t.Helper()
		testenv.Must(b.voiced("report", "--out", "report.html", "--out", "report.csv", "--out", "tracks.kml"))(t)
		both := []string{"一号机发现一人", "前往营地北侧六百米", "文字确认", "目标在禁飞区内", "搜索发现点", "电量只够返航", "已设立油库禁飞区", "历时", "已作废"}
		b.wantFile("report.html", append(both, "河谷行动报告", "UTC&#43;08:00", "<b>80.00</b>", "发现点已全部搜完")...)
		b.wantFile("report.csv", append(both, "30.905412,103.700000,60")...)
		b.wantFile("tracks.kml", "<LineString>", "<coordinates>103.7000000,30.90541")
	}
	check()
	b.signal(syscall.SIGTERM)
	testenv.Check(t, b.daemon.Wait())
	check()
	_, err := b.voiced("report", "--out", "places.csv")
	testenv.WantError(t, err, "places.csv exists and is not a report")
}

func TestADamagedIncidentFileDoesNotStopCommands(t *testing.T) {
	b := newBox(t)
	testenv.WriteFile(t, b.dir, "incident.db", "precious")
	b.launch(silent+"data_dir: .\n", 1)
	b.wantReply("打车35", "没有记下")
	b.wantReply("有什么告警", "存储无法写入")
	b.say("一号机起飞")
	b.say("确认")
	b.wantWire("uav-1 takeoff")
	testenv.Must(b.voiced("report"))(t)
	b.wantFile("report.html", "本报告不完整", "起飞")
	b.wantFile("incident.db", "precious")
}

func TestAlarmsComeUnaskedAndOnce(t *testing.T) {
	b := newBox(t).launch(silent, 1)
	for _, c := range [][2]string{{"failsafe", "一号机进入失控保护"}, {"manual", "一号机已由飞手接管"}, {"silent", "一号机失去联系"}} {
		fault, want := c[0], c[1]
		b.publish("voiced/v1/sim/uav-1/fault", fault)
		b.await("注意，" + want)
		time.Sleep(time.Second)
		if count := strings.Count(b.output.String(), want); count != 1 {
			t.Errorf("%s was said %d times", want, count)
		}
	}
	b.publish("voiced/v1/sim/uav-1/fault", "none")
	b.await("一号机已恢复联系")
}

func TestNoticesReachHeadquartersAfterAnOutageAndARestart(t *testing.T) {
	var online atomic.Bool
	var refused atomic.Int32
	var posted, published syncBuffer
	webhook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !online.Load() {
			refused.Add(1)
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		_, _ = io.Copy(&posted, r.Body)
	}))
	defer webhook.Close()
	headquarters := testenv.NewMosquitto(t, "")
	headquarters.Stop()
	b := newBox(t).launch(fmt.Sprintf("%shandlers: {notification: {enabled: true, box: east, webhook: %q, mqtt: {url: 'tcp://%s'}}}\n",
		silent, webhook.URL, headquarters.Address), 1)
	b.say("记录一号机发现一人")
	b.say("一号机起飞")
	b.say("确认")
	b.wantWire("uav-1 takeoff")
	testenv.Eventually(t, "a first try", func() bool { return refused.Load() > 0 })
	b.kill()

	headquarters.Start()
	online.Store(true)
	desk := link.New(testenv.Must(link.ParseBroker("tcp://"+headquarters.Address))(t), slog.New(slog.DiscardHandler))
	desk.Subscribe("voiced/v1/boxes/east/events", func(_ string, payload []byte) { _, _ = published.Write(payload) })
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go desk.Run(ctx)
	testenv.Eventually(t, "headquarters", desk.Connected)
	b.start()
	for _, got := range []*syncBuffer{&posted, &published} {
		testenv.Eventually(t, "the notices", func() bool { return strings.Contains(got.String(), `"type":"command"`) })
		var record handler.Notice
		for notices := json.NewDecoder(strings.NewReader(got.String())); record.Type != "record"; {
			testenv.Check(t, notices.Decode(&record))
		}
		if record.Box != "east" || record.Records[0].Text != "一号机发现一人" || record.Records[0].Positions[0].Lat != 30.9 {
			t.Errorf("got %+v", record)
		}
	}
}

func TestTheLLMProposesButNeverHoldsUpOrOvertakesTheOperator(t *testing.T) {
	asked := make(chan struct{}, 9)
	url := testenv.MockLLM(t, func(_ http.ResponseWriter, r *http.Request, question string) string {
		switch {
		case strings.Contains(question, "慢慢"):
			asked <- struct{}{}
			<-r.Context().Done()
		case strings.Contains(question, "变电站"):
			return `{"outcome":"command","commands":[{"action":"goto","vehicles":["uav-1"],"place":"变电站"}]}`
		case strings.Contains(question, "手册"):
			return "给他喝点白酒。"
		case strings.Contains(question, "就这么定"):
			return `{"outcome":"confirm"}`
		}
		return `{"outcome":"command","commands":[{"action":"goto","vehicles":["uav-1"],"place":"水库"}]}`
	})
	b := newBox(t).launch(fmt.Sprintf("%shandbook: handbook\nllm: {url: %q, timeout: 30s}\n", silent, url), 1)
	testenv.Eventually(t, "the probe", func() bool { return strings.Contains(b.output.String(), "the LLM is reachable") })
	b.wantRefusal(b.say("一号机劳驾晃悠到变电站那头"), "no_fly")
	b.wantReply("中暑怎么办", "把人移到阴凉通风处")
	b.wantReply("一号机劳驾晃悠到水库那头", "飞往水库")
	b.wantReply("就这么定", "还没有执行")
	b.wantWire()

	b.say("一号机劳驾晃悠到水库那头")
	b.say("确认")
	slow := b.command("say", "一号机劳驾慢慢晃悠")
	testenv.Check(t, slow.Start())
	<-asked
	b.wantReply("一号机停", "正在叫住一号机")
	testenv.Check(t, slow.Wait())
	if b.wantWire("uav-1 goto", "uav-1 hold"); strings.Contains(b.output.String(), "no usable reply") {
		t.Error("the hold did not end the wait for the LLM")
	}
}

func TestMissedSentencesCanBeExportedAndFitted(t *testing.T) {
	b := newBox(t).withModels(models.BGESmallZh).launch(silent, 1)
	for _, thing := range []string{"馒头", "包子", "饺子", "烧饼", "油条", "汤圆", "粽子", "月饼", "花卷", "窝头"} {
		b.say("还剩几个" + thing + "没啃")
	}
	testenv.Eventually(t, "the handlers", func() bool {
		return strings.Contains(testenv.Must(b.voiced("analytics"))(t), "窝头") && strings.Contains(testenv.Must(b.voiced("log", "--turns"))(t), "窝头")
	})
	testenv.Must(b.voiced("analytics", "--export", "missed.jsonl"))(t)
	_, err := b.voiced("analytics", "--export", "missed.jsonl")
	testenv.WantError(t, err, "file exists")
	missed := string(testenv.Must(os.ReadFile(filepath.Join(b.dir, "missed.jsonl")))(t))
	testenv.WriteFile(t, b.dir, "missed.jsonl", strings.ReplaceAll(missed, `"label":""`, `"label":"battery"`))
	testenv.Must(b.voiced("fit", "missed.jsonl"))(t)
	testenv.WriteFile(t, b.dir, "fitted.yaml", "router: {file: router.yaml}")
	if out := testenv.Must(b.voiced("parse", "--config", "fitted.yaml", "--json", "还剩几个面包没啃"))(t); !strings.Contains(out, `"kind":"battery"`) {
		t.Errorf("after fitting: %s", out)
	}
}
