package console

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"voiced/internal/geo"
	"voiced/internal/geofile"
	"voiced/internal/listen"
)

const (
	maxRequestBytes = 4096
	waitingRequests = 4
	requestsASecond = 20
	writeLimit      = 5 * time.Second
	// lateAfter is how old the screen may be that a request was made from. Wi-Fi can deliver a click long after it was given up on.
	lateAfter = 3 * time.Second
	// talkLapses is how long the talk button stays down without being repeated.
	talkLapses = 1500 * time.Millisecond
)

// request is what a page sends.
type request struct {
	Type, Text, Proposal, Name, Position string
	Datum                                geo.Datum
	Down                                 bool
	// SeenMillis is the clock of the last state that the page had.
	SeenMillis *int64 `json:"seen_ms"`
}

// session is one WebSocket.
type session struct {
	*Console
	client  *client
	key     *listen.Key
	release *time.Timer
}

func (c *Console) serveSocket(w http.ResponseWriter, r *http.Request) {
	c.serving.Add(1)
	defer c.serving.Done()
	ctx, drop := context.WithCancel(r.Context())
	defer drop()
	s := session{Console: c, client: &client{make(chan []byte, clientQueue), drop}, key: c.box.NewKey()}
	if !c.join(s.client) {
		http.Error(w, "打开的页面太多。", http.StatusServiceUnavailable)
		return
	}
	defer c.leave(s.client)
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxRequestBytes)
	s.release = time.AfterFunc(talkLapses, s.key.Lose)
	defer s.key.Lose()
	turns := make(chan request, waitingRequests)
	c.serving.Go(func() { s.write(ctx, conn) })
	c.serving.Go(func() { s.takeTurns(ctx, turns) })
	s.read(ctx, conn, turns)
}

func (s session) write(ctx context.Context, conn *websocket.Conn) {
	defer s.client.drop()
	for err := error(nil); err == nil; {
		select {
		case <-ctx.Done():
			return
		case payload := <-s.client.queue:
			limited, cancel := context.WithTimeout(ctx, writeLimit)
			err = conn.Write(limited, websocket.MessageText, payload)
			cancel()
		}
	}
}

func (s session) refuse(r request, why string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.send(map[*client]bool{s.client: true}, message{"type": "error", "request": r.Type, "text": why})
}

// read acts on a hold and the talk button itself, so that neither waits behind a turn.
func (s session) read(ctx context.Context, conn *websocket.Conn, turns chan<- request) {
	limiter := rate.NewLimiter(requestsASecond, requestsASecond)
	for {
		_, payload, err := conn.Read(ctx)
		if err != nil {
			return
		}
		var r request
		switch {
		case !limiter.Allow():
			_ = conn.Close(websocket.StatusPolicyViolation, "over 20 messages a second")
			return
		case json.Unmarshal(payload, &r) != nil || !slices.Contains([]string{"hold", "talk", "say", "confirm", "cancel", "add_place"}, r.Type):
			s.refuse(r, "看不懂这条消息。")
		case r.Type == "hold":
			s.box.Dialog.HoldAll()
		case r.Type == "say" && s.box.Dialog.IsHold(r.Text):
			s.serving.Go(func() { _, _ = s.box.Dialog.Type(context.WithoutCancel(ctx), r.Text) })
		case r.Type == "talk":
			s.release.Reset(talkLapses)
			s.key.Set(r.Down && !s.isLate(r))
		case len(turns) == cap(turns):
			s.refuse(r, "上一句还没处理完，这一句没有执行。")
		default:
			turns <- r
		}
	}
}

func (s session) isLate(r request) bool {
	return r.SeenMillis != nil && s.clockMillis()-*r.SeenMillis > lateAfter.Milliseconds()
}

// takeTurns leaves each reply to the bus, which shows it on every page.
func (s session) takeTurns(ctx context.Context, turns <-chan request) {
	for {
		var r request
		select {
		case <-ctx.Done():
			return
		case r = <-turns:
		}
		switch {
		case s.isLate(r) && r.Type != "cancel":
			s.refuse(r, "网络延迟太久，没有执行，请重来。")
		case r.Type == "say":
			_, _ = s.box.Dialog.Type(context.WithoutCancel(ctx), r.Text)
		case r.Type == "add_place":
			s.addPlace(r)
		default:
			s.box.Dialog.Decide(r.Proposal, r.Type == "confirm")
		}
	}
}

func (s session) addPlace(r request) {
	switch at, err := geofile.ParsePosition(r.Position); {
	case !slices.Contains([]geo.Datum{geo.WGS84, geo.GCJ02, geo.BD09}, r.Datum):
		s.refuse(r, "请选择坐标系。")
	case err != nil:
		s.refuse(r, "看不懂这个坐标，或分不清经纬度。请写成 北纬30.9054 东经103.7052。")
	default:
		s.box.Dialog.AddPlace(strings.TrimSpace(r.Name), r.Datum.ToWGS84(at))
	}
}
