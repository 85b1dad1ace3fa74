package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/doctor"
	"voiced/internal/models"
	"voiced/internal/testenv"
	"voiced/store"
)

// doctor gives each part's verdict and words.
func (b *box) doctor(meanwhile func()) map[string]string {
	command := b.command("doctor", "--json", "--listen", "3s")
	var out, prompt syncBuffer
	command.Stdout, command.Stderr = &out, &prompt
	testenv.Start(b.t, command)
	testenv.Eventually(b.t, "the prompt", func() bool { return prompt.String() != "" })
	meanwhile()
	err, findings := command.Wait(), map[string]string{}
	for line := range strings.Lines(out.String()) {
		var f doctor.Finding
		testenv.Check(b.t, json.Unmarshal([]byte(line), &f))
		if findings[f.Part] = fmt.Sprint(f.Verdict, " ", f.Found); f.Verdict != doctor.OK && f.Mend == "" {
			b.t.Errorf("it does not say how to mend %+v", f)
		}
	}
	if (err != nil) != strings.Contains(out.String(), "FAIL") {
		b.t.Errorf("it ended with %v after %s%s", err, &prompt, &out)
	}
	return findings
}

func (b *box) wantFindings(got, want map[string]string) {
	b.t.Helper()
	for part, words := range want {
		if !strings.HasPrefix(got[part], words) {
			b.t.Errorf("%s: %q, want %q", part, got[part], words)
		}
	}
}

func TestTheDoctorNamesEachFault(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.env = append(b.env, testenv.NewPulseAudio(t).Env...) // a sound server that is not running
	testenv.WriteFile(t, b.dir, "voiced.yaml", "data_dir: .\naudio: {input: absent, output: absent}\nlisten: {gpio: {chip: "+filepath.Join(t.TempDir(), "chip")+", line: 17}}\n"+
		"mqtt: {url: 'tcp://"+testenv.FreeAddress(t)+"'}")
	journal := testenv.Must(store.OpenJournal(b.dir))(t)
	testenv.Check(t, journal.Append(store.Entry{Time: time.Now().AddDate(1, 0, 0), Type: store.ProposalEntry}))
	testenv.Check(t, journal.Close())
	testenv.WriteFile(t, b.dir, "incident.db", "junk")
	b.wantFindings(b.doctor(func() {}), map[string]string{
		"microphone": "FAIL", "speaker": "FAIL", "key": "FAIL", "models": "FAIL silero-vad is missing", "broker": "FAIL no connection for uav-1",
		"vehicles": "FAIL", "store": "FAIL", "clock": "FAIL", "disk": "ok",
	})
}

func TestAnInstallersFirstHour(t *testing.T) {
	speech := testenv.Synthetic(t, "派一号无人机去化工厂")
	b := newSoundBox(t).plugIn(16000, 1)
	if out := testenv.Must(b.voiced("devices"))(t); !strings.Contains(out, "  Monitor of mic\n") || !strings.Contains(out, "  spk\n") {
		t.Errorf("devices printed %s", out)
	}
	b.settings = "handlers: {audio: {enabled: true}}\n"
	b.launch("ptt", "none", 1)
	b.wantFindings(b.doctor(func() {}), map[string]string{"daemon": "ok running", "microphone": "FAIL it gives only silence", "key": "warn", "vehicles": "ok"})

	p := b.page().open()
	b.insist("飞往化工厂", func() {
		p.send(`{"type":"talk","down":true}`)
		done := make(chan struct{})
		go func() {
			defer close(done)
			b.play(speech)
		}()
		for ; ; p.send(`{"type":"talk","down":true}`) {
			select {
			case <-done:
				p.send(`{"type":"talk","down":false}`)
				return
			case <-time.After(300 * time.Millisecond):
			}
		}
	})
	kept := filepath.Join(b.dir, "data", "audio", fmt.Sprint("*-", p.next("require_confirmation", "化工厂")["turn"], ".wav"))
	testenv.Eventually(t, "the turn's audio", func() bool { return len(testenv.Must(filepath.Glob(kept))(t)) == 1 })
	if out := testenv.Must(b.voiced("hear", "--json", testenv.Must(filepath.Glob(kept))(t)[0]))(t); !strings.Contains(out, `"place":"化工厂"`) {
		t.Errorf("replayed, it gave %s", out)
	}

	b.kill()
	testenv.WriteFile(t, b.dir, "voiced.yaml", strings.Replace(string(testenv.Must(os.ReadFile(filepath.Join(b.dir, "voiced.yaml")))(t)), "output: none", "output: spk", 1))
	loud := slices.Clone(speech)
	for i := range loud {
		loud[i] = max(-1, min(1, 30*loud[i]))
	}
	b.wantFindings(b.doctor(func() {
		b.play(loud[:len(loud)/2])
		b.talk(loud[:len(loud)/4])
	}), map[string]string{"microphone": "warn it is clipping", "speaker": "ok", "key": "ok it was pressed", "models": "ok", "broker": "ok", "vehicles": "ok", "store": "ok"})
	if first, _ := b.sounded(); first.IsZero() {
		t.Error("the speaker played no tone")
	}

	testenv.WriteFile(t, b.dir, "script.jsonl", `{"text":"派一号无人机去化工厂"}`)
	record := b.command("eval", "record", "--config", "voiced.yaml", "--script", "script.jsonl", "voices")
	enter := testenv.Must(record.StdinPipe())(t)
	record.Stdout = &b.output
	testenv.Start(t, record)
	b.await("按回车开始")
	testenv.Must(fmt.Fprintln(enter))(t)
	b.play(slices.Concat(testenv.Silence(time.Second), speech, testenv.Silence(time.Second/2)))
	testenv.Must(fmt.Fprintln(enter))(t)
	b.await("共有 1 条录音")
	if out := testenv.Must(b.voiced("eval", "--json", "--config", "voiced.yaml", "voices"))(t); !strings.Contains(out, `"right":1`) {
		t.Errorf("the recording scored %s", out)
	}
}

func TestANewBoxIsItsOwnBrokerAndIsBackedUpWhileItRuns(t *testing.T) {
	t.Parallel()
	b, broker := newBox(t), testenv.FreeAddress(t)
	b.dir = t.TempDir()
	testenv.Must(b.voiced("init"))(t)
	testenv.Must(b.voiced("check"))(t)
	_, err := b.voiced("init")
	testenv.WantError(t, err, "already exists")
	testenv.WriteFile(t, b.dir, "voiced.yaml", "serve_mqtt: 0.0.0.0:1883")
	_, err = b.voiced("check")
	testenv.WantError(t, err, "anyone on the network")

	certificate, key := testenv.Certificate(t, b.dir)
	testenv.WriteFile(t, b.dir, "voiced.yaml", fmt.Sprintf("audio: {input: none, output: none}\nconsole: {listen: '127.0.0.1:0', cert_file: %s, key_file: %s}\n"+
		"serve_mqtt: %s\nmqtt: {url: 'tcp://%[3]s', username: team, password: right}", certificate, key, broker))
	b.run()
	intruder := b.command("sim", "--broker", "tcp://team:wrong@"+broker, "--home", "30.9,103.7")
	intruder.Stderr = &b.output
	testenv.Start(t, intruder)
	b.await("not Authorized")
	testenv.Start(t, b.command("sim", "--config", "voiced.yaml", "--home", "30.9,103.7", "--speed", "20"))
	p, trusted := b.page(), x509.NewCertPool()
	trusted.AppendCertsFromPEM(testenv.Must(os.ReadFile(certificate))(t))
	p.client.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}
	p.open().next("state", "fresh:true")
	b.say("打车三十五")
	b.say("起飞")
	b.say("确认")
	b.await("已到达高度")

	testenv.Must(b.voiced("backup", "live"))(t)
	_, err = b.voiced("backup", "live")
	testenv.WantError(t, err, "name a new folder")
	b.kill()
	testenv.Must(b.voiced("backup", "stopped"))(t)
	for _, copied := range []string{"live", "stopped"} {
		testenv.WriteFile(t, b.dir, "voiced.yaml", "data_dir: "+copied)
		testenv.Must(b.voiced("report", "--out", copied+".csv"))(t)
		if report := string(testenv.Must(os.ReadFile(filepath.Join(b.dir, copied+".csv")))(t)); !strings.Contains(report, "打车") || !strings.Contains(report, "文字确认") {
			t.Errorf("the %s copy gives %s", copied, report)
		}
	}
}

func TestABundleCarriesModelsAndPhrasesWholeOrNotAtAll(t *testing.T) {
	b, far := newBox(t).withModels(models.SileroVAD, models.Kokoro, models.KokoroVoices), newBox(t)
	file := filepath.Join(t.TempDir(), "models.tar")
	testenv.Must(b.voiced("models", "export", "--phrases", "1", file, models.SileroVAD))(t)
	whole := string(testenv.Must(os.ReadFile(file))(t))
	for content, want := range map[string]string{whole[:len(whole)/2]: "cut short", whole[:9000] + "rot" + whole[9003:]: "silero-vad is damaged", "text": "not a bundle"} {
		_, err := far.voiced("models", "import", testenv.WriteFile(t, far.dir, "bad.tar", content))
		testenv.WantError(t, err, want, "nothing was imported")
	}
	if out := testenv.Must(far.voiced("models", "list"))(t); strings.Contains(out, "present") {
		t.Errorf("a bad bundle left %s", out)
	}
	testenv.Must(far.voiced("models", "import", file))(t)
	// With no synthesiser there, it can export the phrase again only if it has it.
	testenv.Must(far.voiced("models", "export", "--phrases", "1", "again.tar", models.SileroVAD))(t)
	_, err := far.voiced("models", "export", "--phrases", "2", "again.tar", models.SileroVAD)
	testenv.WantError(t, err, "kokoro")
}

func TestTheServiceFileIsValidAndHardened(t *testing.T) {
	t.Parallel()
	text := string(testenv.Must(os.ReadFile(filepath.Join(testenv.Root(), "systemd", "voiced.service")))(t))
	unit := testenv.WriteFile(t, t.TempDir(), "voiced.service", strings.ReplaceAll(text, "/usr/bin/voiced", program))
	for _, args := range [][]string{{"verify", "--recursive-errors=no"}, {"security", "--offline=true", "--threshold=29"}} {
		if out, err := exec.Command(testenv.Program(t, "systemd-analyze"), append(args, unit)...).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", args[0], err, out)
		}
	}
}
