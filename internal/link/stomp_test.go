package link

import (
	"bytes"
	"strings"
	"testing"

	"voiced/internal/testenv"
)

func TestSTOMPNamesAWrongPassword(t *testing.T) {
	address := testenv.NewRabbitMQ(t)
	m, received := connect(t, testenv.Must(ParseBroker("stomp://guest:guest@"+address))(t), testenv.Log(t))
	wantNext(t, m, received, `{"reason":"风太大"}`)
	_, err := New(testenv.Must(ParseBroker("stomp://guest:wrong@"+address))(t), testenv.Log(t)).serve(t.Context())
	testenv.WantError(t, err, "Access refused")
}

func TestALongSTOMPFrameIsRefused(t *testing.T) {
	_, err := newStompReader(strings.NewReader("MESSAGE\n\n" + strings.Repeat("x", 2*maxStompBytes)))()
	testenv.WantError(t, err, "larger than")
}

func FuzzSTOMP(f *testing.F) {
	f.Add([]byte("\nMESSAGE\nsubscription:t\ncontent-length:2\n\n{}\x00\nRECEIPT\nreceipt-id:t\n\n\x00ERROR\nmessage:no\n\n\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		s := stompSession{receipts: make(chan struct{}, 1)}
		_ = s.read(newStompReader(bytes.NewReader(data)), 0, func(_ string, payload []byte) {
			if !bytes.Contains(data, payload) {
				t.Errorf("%q was never sent", payload)
			}
		})
	})
}
