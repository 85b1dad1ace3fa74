package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-stomp/stomp/v3/frame"
)

const (
	stompBeat     = time.Second
	maxStompBytes = 1 << 20
)

// stompClient uses go-stomp's frames but not its client, whose Send returns while the message is still in a queue.
// The topic a/b is the destination /topic/a.b, and filters have no wildcards.
type stompClient struct{ Broker }

type stompSession struct {
	socket   net.Conn
	writing  sync.Mutex
	receipts chan struct{}
}

func destination(topic string) string { return "/topic/" + strings.ReplaceAll(topic, "/", ".") }

func (b stompClient) open(ctx context.Context, c *Conn, s *session) error {
	socket, err := b.dial(ctx, connectTimeout)
	if err != nil {
		return err
	}
	s.cut = func() { _ = rawSocket(socket).Close() }
	stomp, frames := &stompSession{socket: socket, receipts: make(chan struct{}, 1)}, newStompReader(socket)
	beat, err := stomp.connect(b.Broker, frames)
	if err != nil {
		return err
	}
	s.leave = func() { _ = stomp.write(frame.New(frame.DISCONNECT)) }
	s.follow = func(added, removed []string) error { return stomp.follow(ctx, added, removed) }
	s.write = func(_ context.Context, topic string, payload []byte, _ bool) error {
		// No content-length, which would make it a bytes message for JMS. JSON holds no NUL.
		message := frame.New(frame.SEND, frame.Destination, destination(topic), frame.ContentType, "application/json",
			"persistent", "false", "expiration", "3000")
		message.Body = payload
		return stomp.write(message)
	}
	go func() { s.end(stomp.read(frames, beat, c.receive)) }()
	go func() {
		for stomp.write(nil) == nil {
			time.Sleep(stompBeat)
		}
	}()
	return nil
}

// connect returns how often the broker will show that it is alive, or zero.
func (s *stompSession) connect(b Broker, frames func() (*frame.Frame, error)) (time.Duration, error) {
	beat := strconv.FormatInt(stompBeat.Milliseconds(), 10)
	hello := frame.New(frame.CONNECT, frame.AcceptVersion, "1.1,1.2", frame.HeartBeat, beat+","+beat,
		frame.Host, cmp.Or(strings.TrimPrefix(b.URL.Path, "/"), "/"))
	if b.Username != "" {
		hello.Header.Add(frame.Login, b.Username)
		hello.Header.Add(frame.Passcode, b.Password)
	}
	if err := errors.Join(s.write(hello), s.socket.SetReadDeadline(time.Now().Add(connectTimeout))); err != nil {
		return 0, err
	}
	answer, err := frames()
	if err != nil {
		return 0, err
	}
	if answer == nil || answer.Command != frame.CONNECTED {
		return 0, errors.New("the broker did not answer with CONNECTED")
	}
	if theirs, _, _ := frame.ParseHeartBeat(answer.Header.Get(frame.HeartBeat)); theirs > 0 {
		return max(theirs, stompBeat), nil
	}
	return 0, s.socket.SetReadDeadline(time.Time{})
}

// newStompReader gives nil for a heartbeat, and an error for an ERROR frame.
func newStompReader(from io.Reader) func() (*frame.Frame, error) {
	limited := &io.LimitedReader{R: from}
	reader := frame.NewReader(limited)
	return func() (*frame.Frame, error) {
		limited.N = maxStompBytes
		f, err := reader.Read()
		switch {
		case err != nil && limited.N == 0:
			return nil, fmt.Errorf("a frame is larger than %d bytes", maxStompBytes)
		case f != nil && f.Command == frame.ERROR:
			return nil, fmt.Errorf("the broker says: %.200s: %.200s", f.Header.Get(frame.Message), f.Body)
		}
		return f, err
	}
}

func (s *stompSession) read(frames func() (*frame.Frame, error), beat time.Duration, receive handler) error {
	for {
		if beat > 0 {
			_ = s.socket.SetReadDeadline(time.Now().Add(4 * beat)) // a closed socket fails the read too
		}
		switch f, err := frames(); {
		case err != nil:
			return err
		case f == nil:
		case f.Command == frame.MESSAGE:
			receive(f.Header.Get(frame.Subscription), f.Body)
		case f.Command == frame.RECEIPT:
			select {
			case s.receipts <- struct{}{}:
			default:
			}
		}
	}
}

func (s *stompSession) write(f *frame.Frame) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.socket.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	return frame.NewWriter(s.socket).Write(f)
}

// follow names each subscription after its topic.
func (s *stompSession) follow(ctx context.Context, added, removed []string) error {
	for _, topic := range removed {
		if err := s.write(frame.New(frame.UNSUBSCRIBE, frame.Id, topic)); err != nil {
			return err
		}
	}
	for _, topic := range added {
		if err := s.write(frame.New(frame.SUBSCRIBE, frame.Id, topic, frame.Destination, destination(topic), frame.Receipt, topic)); err != nil {
			return err
		}
		select {
		case <-s.receipts:
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(connectTimeout):
			return fmt.Errorf("the broker did not grant the subscription to %s", destination(topic))
		}
	}
	return nil
}
