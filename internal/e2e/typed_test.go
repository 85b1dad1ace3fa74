package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"voiced/audio"
	"voiced/internal/models"
	"voiced/internal/testenv"
)

func TestATypedCommandFliesWithNoModels(t *testing.T) {
	b := newBox(t).launch(silent, 50)
	if !strings.Contains(b.output.String(), "grammar alone") {
		t.Error("it did not say that bge is missing")
	}
	b.wantRefusal(b.say("一号机去变电站"), "no_fly")
	b.say("派一号无人机去化工厂")
	b.say("确认")
	b.await("一号机已接受")
	b.await("一号机已到达化工厂")
	b.wantWire("uav-1 goto")
	b.wantJournal("goto done")

	_, err := b.voiced("run")
	testenv.WantError(t, err, "in use by another process")
	b.signal(syscall.SIGTERM)
	testenv.Check(t, b.daemon.Wait())
	b.wantJournal("goto done")
	_, err = b.voiced("say", "停")
	testenv.WantError(t, err, "not running")
}

func TestNothingMovesWithoutATrueConfirmation(t *testing.T) {
	b := newBox(t).launch(silent, 1)
	for _, turns := range [][]string{{"不确认", "确认"}, {"确认吗", "收到", "好", "嗯"}, {"二号机去化肥厂", "确认"}, {"二号机去变电站", "确认"}} {
		if b.say("一号机起飞").Proposal == "" {
			t.Fatal("nothing was proposed")
		}
		for _, text := range turns {
			b.say(text)
		}
	}
	b.say("一号机去化工厂")
	b.publish("voiced/v1/sim/uav-1/fault", "battery=22")
	b.await("指令已作废")
	b.wantRefusal(b.say("确认"), "battery")
	b.wantWire()

	b.say("二号机起飞")
	b.say("三号机起飞")
	b.say("确认")
	b.say("确认")
	b.wantWire("uav-3 takeoff")
}

func TestALapsedProposalCannotBeConfirmed(t *testing.T) {
	b := newBox(t).launch(silent+"confirm: {timeout: 3s}\n", 1)
	b.say("一号机起飞")
	b.await("等待超时")
	b.wantRefusal(b.say("确认"), "expired")
	b.wantWire()
}

func TestNothingIsSentWhenTheBrokerReturns(t *testing.T) {
	b := newBox(t).launch(silent, 1)
	b.say("一号机起飞")
	b.broker.Stop()
	b.await("通信中断")
	b.wantRefusal(b.say("确认"), "link_down")
	b.wantRefusal(b.say("二号机起飞"), "link_down")
	b.broker.Start()
	b.await("通信已恢复")
	b.say("确认")
	b.awaitFleet()
	b.wantWire()
	b.wantJournal()
}

func TestNothingIsSentAfterSIGKILL(t *testing.T) {
	b := newBox(t).launch(silent, 1)
	b.say("一号机去北门然后返航")
	b.say("确认")
	b.await("一号机已接受")
	b.say("二号机起飞")
	b.kill()
	b.wantJournal("goto unknown")
	b.start()
	if reply := b.say("确认"); !strings.Contains(reply.Reply, "没有等待") || !strings.Contains(b.output.String(), "结果不明，系统重启过") {
		t.Errorf("got %+v", reply)
	}
	b.wantWire("uav-1 goto")
	b.wantJournal("goto unknown")
}

func TestRejectionAndSilenceAreAnnounced(t *testing.T) {
	b := newBox(t).launch(silent, 1)
	b.publish("voiced/v1/sim/uav-1/fault", "reject")
	b.say("一号机起飞")
	b.say("确认")
	b.await("一号机拒绝起飞，模拟故障")
	b.publish("voiced/v1/sim/uav-2/fault", "silent")
	testenv.Eventually(t, "stale telemetry", func() bool { return b.say("二号机起飞").Proposal == "" })
	b.say("停")
	b.await("二号机可能没有停住")
	b.wantWire("uav-1 takeoff", "uav-2 hold")
}

func TestReloadKeepsTheOldSiteOnError(t *testing.T) {
	b := newBox(t).launch(silent, 1)
	testenv.WriteFile(t, b.dir, "places.csv", "name,lat,lon\n码头,oops,103.7\n")
	b.signal(syscall.SIGHUP)
	b.await("places.csv:2")
	if b.say("一号机去北门").Proposal == "" {
		t.Error("the old site is gone")
	}
	testenv.WriteFile(t, b.dir, "places.csv", "name,lat,lon\n码头,30.903,103.7\n")
	b.signal(syscall.SIGHUP)
	b.await("reloaded the site")
	b.wantRefusal(b.say("确认"), "expired")
	if b.say("一号机去码头").Proposal == "" {
		t.Error("the new place is unknown")
	}
}

func TestBadInputGetsAClearErrorAndTheDaemonLives(t *testing.T) {
	b := newBox(t).withModels(models.SileroVAD, models.WhisperBase).launch(silent, 1)
	good := string(audio.EncodeWAV(testenv.Synthetic(t, "派一号无人机去化工厂"), audio.Rate))
	for content, want := range map[string]string{
		"": "empty", good[:2000]: "truncated", "ID3 this is not one": "not a WAV", string(audio.EncodeWAV(testenv.Silence(21*time.Second), audio.Rate)): "too long",
	} {
		testenv.WriteFile(t, b.dir, "bad.wav", content)
		_, err := b.voiced("say", "--wav", "bad.wav")
		testenv.WantError(t, err, "bad.wav", want)
	}
	testenv.WriteFile(t, b.dir, "good.wav", good)
	out, err := b.voiced("hear", "--json", "bad.wav", "good.wav")
	if testenv.WantError(t, err, "bad.wav"); strings.Count(out, "\n") != 2 || !strings.Contains(out, `"place":"化工厂"`) {
		t.Errorf("hear printed %s", out)
	}
	for payload, want := range map[string]string{"{": "not a JSON object", `{"lat":0,"lon":0,"height_m":0,"state":"ground"}`: "0,0 is not a position"} {
		b.publish("voiced/v1/vehicles/uav-1/telemetry", payload)
		b.await(want)
	}
	if reply := b.say(strings.Repeat("起飞", 10000)); !strings.Contains(reply.Reply, "太长") {
		t.Errorf("got %s", reply.Reply)
	}
	b.say("--wav", "good.wav")
	b.say("确认")
	b.wantWire("uav-1 goto")
}

func TestCorruptModelsGetAClearErrorAndTheDaemonLives(t *testing.T) {
	b, folder := newBox(t), models.Folder(t.TempDir())
	for _, m := range models.Catalog() {
		testenv.Check(t, os.Mkdir(folder.Path(m.Name, ""), 0o700))
		for _, file := range m.Files {
			testenv.WriteFile(t, folder.Path(m.Name, ""), file.Name, "corrupt")
		}
	}
	b.env = append(b.env, "VOICED_MODELS="+string(folder))
	b.launch(silent, 1)
	testenv.WriteFile(t, b.dir, "a.wav", string(audio.EncodeWAV(testenv.Silence(time.Second), audio.Rate)))
	for _, args := range [][]string{{"say", "--wav", "a.wav"}, {"hear", "a.wav"}, {"models", "verify"}} {
		_, err := b.voiced(args...)
		testenv.WantError(t, err, "exit status 1", "silero_vad.onnx is damaged", "voiced models pull")
	}
	if !strings.Contains(b.output.String(), "model_quantized.onnx is damaged") {
		t.Error("the daemon did not name the damaged router")
	}
	b.say("一号机起飞")
	b.say("确认")
	b.wantWire("uav-1 takeoff")
}

func TestADamagedJournalStopsTheDaemonAndIsKept(t *testing.T) {
	b := newBox(t)
	testenv.WriteFile(t, b.dir, "voiced.yaml", silent+"data_dir: .\n")
	testenv.WriteFile(t, b.dir, "voiced.db", "precious")
	for _, command := range []string{"run", "log"} {
		_, err := b.voiced(command)
		testenv.WantError(t, err, "voiced.db is damaged")
	}
	if string(testenv.Must(os.ReadFile(filepath.Join(b.dir, "voiced.db")))(t)) != "precious" {
		t.Error("it was overwritten")
	}
}
