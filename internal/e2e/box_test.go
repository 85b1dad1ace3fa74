package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"voiced/internal/dialog"
	"voiced/internal/fleet/jsonproto"
	"voiced/internal/link"
	"voiced/internal/site/sample"
	"voiced/internal/testenv"
	"voiced/store"
)

var program string

// TestMain builds voiced with the tests' own tags and race detector.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "voiced-e2e")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program = filepath.Join(dir, "voiced")
	args := []string{"build", "-o", program}
	info, _ := debug.ReadBuildInfo()
	for _, setting := range info.Settings {
		if setting.Key == "-race" || setting.Key == "-tags" {
			args = append(args, setting.Key+"="+setting.Value)
		}
	}
	if out, err := exec.Command("go", append(args, "voiced/cmd/voiced")...).CombinedOutput(); err != nil {
		panic(string(out))
	}
	m.Run()
}

type syncBuffer struct {
	mu   sync.Mutex
	text []byte
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = append(b.text, p...)
	return len(p), nil
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return string(b.text)
}

// box is a folder with a site and a configuration, and whatever a test starts in it.
type box struct {
	t      testing.TB
	dir    string
	env    []string
	broker *testenv.Mosquitto
	spy    *link.Conn
	// wire has a line for each order that reached the broker, and output all that the daemon printed.
	wire, output syncBuffer
	seen         int
	daemon       *exec.Cmd
	kill         func()
}

const (
	anyPort = "console: {listen: '127.0.0.1:0'}\n"
	silent  = anyPort + "audio: {input: none, output: none}\n"
)

// newBox has no models unless the test gives it some.
func newBox(t testing.TB) *box {
	b := &box{t: t, dir: filepath.Join(t.TempDir(), strings.Repeat("很长的目录 ", 8))}
	testenv.Must(sample.Write(b.dir))(t)
	b.env = []string{"VOICED_MODELS=" + t.TempDir(), "XDG_CACHE_HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}
	t.Cleanup(func() {
		if strings.Contains(b.output.String(), "DATA RACE") {
			t.Error("the daemon has a data race")
		}
		if t.Failed() {
			t.Logf("the daemon printed:\n%s\nthe broker carried:\n%s", &b.output, &b.wire)
		}
	})
	return b
}

func (b *box) withModels(names ...string) *box {
	b.env = append(b.env, "VOICED_MODELS="+string(testenv.Models(b.t, names...)))
	return b
}

func (b *box) command(args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = b.dir, append(os.Environ(), b.env...)
	return command
}

// voiced runs a command to its end. An error carries what it wrote to standard error.
func (b *box) voiced(args ...string) (string, error) {
	out, err := b.command(args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w: %s", err, failure.Stderr)
	}
	return string(out), err
}

// launch starts Mosquitto, the simulator and the daemon.
func (b *box) launch(settings string, speedUp int) *box {
	b.broker = testenv.NewMosquitto(b.t, "")
	testenv.WriteFile(b.t, b.dir, "voiced.yaml", settings+"mqtt: {url: 'tcp://"+b.broker.Address+"'}\n")
	b.spy = link.New(testenv.Must(link.ParseBroker("tcp://"+b.broker.Address))(b.t), slog.New(slog.DiscardHandler))
	b.spy.Subscribe(jsonproto.Topic("+", jsonproto.CommandTopic), func(topic string, payload []byte) {
		var c jsonproto.CommandMessage
		if json.Unmarshal(payload, &c) != nil || c.Action != "hold" || !strings.Contains(b.wire.String(), c.ID) {
			_, _ = fmt.Fprintln(&b.wire, jsonproto.VehicleOf(topic), c.Action, c.ID)
		}
	})
	ctx, cancel := context.WithCancel(context.Background())
	b.t.Cleanup(cancel)
	go b.spy.Run(ctx)
	testenv.Start(b.t, b.command("sim", "--config", "voiced.yaml", "--home", "30.9,103.7", "--speed", fmt.Sprint(speedUp)))
	b.start()
	return b
}

func (b *box) start() {
	b.run()
	b.awaitFleet()
}

func (b *box) run() {
	b.spawn()
	b.await("msg=ready")
}

func (b *box) spawn() {
	b.daemon = b.command("run", "--config", "voiced.yaml")
	b.daemon.Stdout, b.daemon.Stderr = &b.output, &b.output
	b.kill = testenv.Start(b.t, b.daemon)
}

// awaitFleet waits until the daemon has a link and telemetry, which a command to a spare drone shows.
func (b *box) awaitFleet() {
	testenv.Eventually(b.t, "the spy", b.spy.Connected)
	testenv.Eventually(b.t, "telemetry", func() bool { return b.say("十二号机起飞").Proposal != "" })
	b.say("取消")
	b.await("回答：已取消")
}

// await waits for the daemon to print something, after what was last awaited.
func (b *box) await(text string) {
	b.t.Helper()
	testenv.Eventually(b.t, text, func() bool { return strings.Contains(b.output.String()[b.seen:], text) })
	b.seen += strings.Index(b.output.String()[b.seen:], text) + len(text)
}

func (b *box) say(args ...string) (reply dialog.Reply) {
	b.t.Helper()
	testenv.Check(b.t, json.Unmarshal([]byte(testenv.Must(b.voiced(append([]string{"say", "--json"}, args...)...))(b.t)), &reply))
	return reply
}

func (b *box) publish(topic, payload string) {
	testenv.Check(b.t, b.spy.Publish(topic, []byte(payload)))
}

func (b *box) signal(s syscall.Signal) { testenv.Check(b.t, b.daemon.Process.Signal(s)) }

// wantWire compares all that has reached the broker. A hold for the dog marks the end, so that nothing can be still on its way.
func (b *box) wantWire(want ...string) {
	b.t.Helper()
	before := strings.Count(b.wire.String(), "dog-1 hold")
	b.say("机器狗停")
	testenv.Eventually(b.t, "the marker", func() bool { return strings.Count(b.wire.String(), "dog-1 hold") > before })
	time.Sleep(100 * time.Millisecond)
	var got []string
	for line := range strings.Lines(b.wire.String()) {
		if order := strings.Join(strings.Fields(line)[:2], " "); order != "dog-1 hold" {
			got = append(got, order)
		}
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("sent %q, want %q", got, want)
	}
}

func (b *box) wantJournal(want ...string) {
	b.t.Helper()
	var got []string
	for line := range bytes.Lines([]byte(testenv.Must(b.voiced("log", "--json"))(b.t))) {
		var e store.Entry
		if testenv.Check(b.t, json.Unmarshal(line, &e)); e.Type == "command" && e.Vehicle != "dog-1" {
			if got = append(got, fmt.Sprint(e.Action, " ", e.Status)); !strings.Contains(b.wire.String(), e.ID) {
				b.t.Errorf("the journal has %s, which was not sent", e.ID)
			}
		}
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("the journal has %q, want %q", got, want)
	}
}

func (b *box) wantRefusal(reply dialog.Reply, code string) {
	b.t.Helper()
	if !strings.Contains(fmt.Sprint(reply.Refusals), "{"+code+" ") || reply.Proposal != "" {
		b.t.Errorf("got %+v, want a refusal for %s", reply, code)
	}
}
