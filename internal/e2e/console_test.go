package e2e

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"voiced/internal/geo"
	"voiced/internal/testenv"
)

// page is a program that uses the console.
type page struct {
	t       testing.TB
	address *url.URL
	client  *http.Client
	socket  *websocket.Conn
}

func (b *box) page() *page {
	return &page{t: b.t, client: &http.Client{}, address: testenv.Must(url.Parse(strings.TrimSpace(testenv.Must(b.voiced("console"))(b.t))))(b.t)}
}

func (p *page) bearer() []string {
	return []string{"Authorization", "Bearer " + p.address.Query().Get("token")}
}

func (p *page) fetch(method, path string, headers ...string) (status int, body string, header http.Header) {
	request := testenv.Must(http.NewRequest(method, p.address.Scheme+"://"+p.address.Host+path, nil))(p.t)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := p.client.Do(request)
	testenv.Check(p.t, err)
	defer func() { _ = response.Body.Close() }()
	return response.StatusCode, string(testenv.Must(io.ReadAll(response.Body))(p.t)), response.Header
}

func (p *page) open() *page {
	var err error
	//nolint:bodyclose // the library closes it
	p.socket, _, err = websocket.Dial(p.t.Context(), p.address.Scheme+"://"+p.address.Host+"/ws?"+p.address.RawQuery, &websocket.DialOptions{HTTPClient: p.client})
	testenv.Check(p.t, err)
	p.socket.SetReadLimit(1 << 20)
	p.t.Cleanup(func() { _ = p.socket.CloseNow() })
	return p
}

func (p *page) send(format string, args ...any) {
	testenv.Check(p.t, p.socket.Write(p.t.Context(), websocket.MessageText, fmt.Appendf(nil, format, args...)))
}

// next skips to a message of a type that mentions something.
func (p *page) next(kind, mention string) (message map[string]any) {
	p.t.Helper()
	testenv.Eventually(p.t, kind+" "+mention, func() bool {
		message = nil
		testenv.Check(p.t, wsjson.Read(p.t.Context(), p.socket, &message))
		return message["type"] == kind && strings.Contains(fmt.Sprint(message), mention)
	})
	return message
}

func TestOnlyTheHealthCheckIsOpen(t *testing.T) {
	t.Parallel()
	b := newBox(t).launch(silent, 1)
	p := b.page()
	for _, route := range []string{"GET /", "GET /main.js", "GET /ws", "GET /metrics", "GET /api/journal", "GET /api/records", "GET /tiles/1/1/1", "POST /api/hold"} {
		method, path, _ := strings.Cut(route, " ")
		for want, ways := range map[int][][]string{
			401: {nil, {"Authorization", "Bearer wrong"}, {"Authorization", "Bearer "}, {"Cookie", "voiced="}},
			403: {append(p.bearer(), "Host", "other.example"), append(p.bearer(), "Origin", "http://other.example"), append(p.bearer(), "Origin", "null")},
		} {
			for _, headers := range ways {
				if got, _, _ := p.fetch(method, path, headers...); got != want {
					t.Errorf("%s with %q gave %d", route, headers, got)
				}
			}
		}
	}
	_, _, header := p.fetch("GET", "/?"+p.address.RawQuery)
	cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
	if status, _, _ := p.fetch("GET", "/", "Cookie", cookie); status != 200 || !strings.Contains(header.Get("Content-Security-Policy"), "frame-ancestors 'none'") {
		t.Errorf("the cookie gave %d, and the headers are %v", status, header)
	}
	secret := testenv.Must(os.Stat(filepath.Join(b.dir, "data", "console.secret")))(t)
	if secret.Mode() != 0o600 || strings.Contains(b.output.String(), p.address.Query().Get("token")) {
		t.Errorf("the secret is in the log, or its file is %v", secret.Mode())
	}

	b.say("一号机去变电站")
	testenv.Eventually(t, "the metrics", func() bool {
		_, metrics, _ := p.fetch("GET", "/metrics", p.bearer()...)
		return strings.Contains(metrics, `voiced_refusals_total{code="no_fly"} 1`) && strings.Contains(metrics, `voiced_stage_seconds_count{stage="grammar"}`) &&
			strings.Contains(metrics, `voiced_dropped_total{queue="audio_frames"} 0`)
	})
	if status, _, _ := p.fetch("GET", "/healthz"); status != 200 {
		t.Errorf("a healthy box gave %d", status)
	}
	b.broker.Stop()
	b.await("通信中断")
	if status, body, _ := p.fetch("GET", "/healthz"); status != 503 || !strings.Contains(body, "links down") {
		t.Errorf("with no broker it gave %d %s", status, body)
	}
}

func TestAClickConfirmsOnlyTheProposalThatItNames(t *testing.T) {
	t.Parallel()
	b := newBox(t).launch(silent, 1)
	p := b.page().open()
	p.send(`{"type":"say","text":"一号机起飞"}`)
	first := p.next("require_confirmation", "一号机，起飞")["proposal"]
	b.say("二号机起飞")
	second := p.next("require_confirmation", "二号机，起飞")["proposal"]
	for _, stale := range []string{fmt.Sprintf(`"confirm","proposal":%q`, first), `"confirm"`, fmt.Sprintf(`"cancel","proposal":%q`, first)} {
		p.send(`{"type":%s}`, stale)
		p.next("turn", "已经变了")
	}
	p.send(`{"type":"confirm","proposal":%q,"seen_ms":-4000}`, second)
	p.next("error", "延迟")
	p.send(`{"type":"confirm"`)
	p.next("error", "看不懂")
	b.wantWire() // its hold voids the proposal

	turn := b.say("三号机起飞")
	p.send(`{"type":"confirm","proposal":%q}`, turn.Proposal)
	p.next("command_sent", "proposal:"+turn.Proposal)
	p.send(`{"type":"hold","seen_ms":-4000}`)
	b.await("三号机已停住")
	b.wantWire("uav-3 takeoff", "uav-3 hold")
	if !strings.Contains(testenv.Must(b.voiced("log", "--json"))(t), `"confirmed_by":"console"`) || !strings.Contains(b.output.String(), "turn="+turn.Turn) {
		t.Error("the journal does not say how it was confirmed, or the log lacks the turn")
	}
}

// CONSOLE_SHOTS names a folder in which to keep the screenshots.
func TestTheConsoleInABrowser(t *testing.T) {
	b := newBox(t)
	places := string(testenv.Must(os.ReadFile(filepath.Join(b.dir, "places.csv")))(t))
	testenv.WriteFile(t, b.dir, "places.csv", places+"<img src=x>,,30.896,103.693\n")
	b.launch(silent, 3)
	browser := testenv.Node(t, "playwright-core", "console.js", testenv.Program(t, "chromium"), b.page().address.String(), cmp.Or(os.Getenv("CONSOLE_SHOTS"), t.TempDir()))
	var complaints syncBuffer
	input, output := testenv.Must(browser.StdinPipe())(t), testenv.Must(browser.StdoutPipe())(t)
	browser.Stderr, browser.WaitDelay = &complaints, time.Second
	testenv.Start(t, browser)
	for lines := bufio.NewScanner(output); lines.Scan(); testenv.Must(io.WriteString(input, "\n"))(t) {
		map[string]func(){
			"DO silence": func() { b.publish("voiced/v1/sim/uav-1/fault", "silent") },
			"DO freeze":  func() { b.signal(syscall.SIGSTOP) },
			"DO thaw":    func() { b.signal(syscall.SIGCONT) },
		}[lines.Text()]()
	}
	if err := browser.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &complaints)
	}
	var site struct {
		Places []struct {
			Name string
			At   [2]float64
		}
	}
	testenv.Check(t, json.Unmarshal(testenv.Must(json.Marshal(b.page().open().next("site", "发现点")))(t), &site))
	if pasted := site.Places[len(site.Places)-1]; (geo.Point{Lat: pasted.At[0], Lon: pasted.At[1]}).Distance(geo.Point{Lat: 39.9042, Lon: 116.4074}) > 1 {
		t.Errorf("the position that was pasted in GCJ-02 became %v", pasted)
	}
	if wire := b.wire.String(); strings.Count(wire, "\n") != 2 || !strings.Contains(wire, "uav-1 goto") || !strings.Contains(wire, "uav-1 hold") {
		t.Errorf("it sent %s", wire)
	}
}
