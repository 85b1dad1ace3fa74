package link

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"voiced/internal/fleet"
	"voiced/internal/testenv"
)

func connect(t *testing.T, b Broker, log *slog.Logger) (*Conn, <-chan string) {
	m, received := New(b, log), make(chan string, 100)
	m.Subscribe("t", func(_ string, payload []byte) { received <- string(payload) })
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { m.Run(ctx) })
	t.Cleanup(func() { cancel(); running.Wait() })
	return m, received
}

func wantNext(t *testing.T, m *Conn, received <-chan string, payload string) {
	t.Helper()
	testenv.Eventually(t, "a connection", m.Connected)
	testenv.Check(t, m.Publish("t", []byte(payload)))
	if testenv.Eventually(t, "a message", func() bool { return len(received) > 0 }); <-received != payload {
		t.Errorf("something came before %q", payload)
	}
}

func TestReconnectsAndDeliversNothingLateOrRetained(t *testing.T) {
	broker := testenv.NewMosquitto(t, "")
	broker.Stop()
	m, received := connect(t, testenv.Must(ParseBroker("tcp://"+broker.Address))(t), testenv.Log(t))
	for round := range 2 {
		testenv.Eventually(t, "the loss to show", func() bool { return !m.Connected() })
		if err := m.Publish("t", []byte("late")); !errors.Is(err, fleet.ErrLinkDown) {
			t.Errorf("got %v", err)
		}
		broker.Start()
		wantNext(t, m, received, fmt.Sprint("round ", round))
		broker.Stop()
	}
	broker.Start()
	testenv.Eventually(t, "a connection", m.Connected)
	address := testenv.Must(ParseBroker("tcp://" + broker.Address))(t)
	retainer := paho.NewClient(paho.NewClientOptions().AddBroker(address.URL.String()))
	testenv.Check(t, await(t.Context(), retainer.Connect(), time.Minute))
	testenv.Check(t, await(t.Context(), retainer.Publish("t", 1, true, "retained"), time.Minute))
	retainer.Disconnect(0)
	other, fresh := connect(t, address, testenv.Log(t))
	wantNext(t, other, fresh, "live")
}

func TestSubscriptionsComeAndGoOnAnOpenConnection(t *testing.T) {
	m, received := connect(t, testenv.Must(ParseBroker("tcp://"+testenv.NewMosquitto(t, "").Address))(t), testenv.Log(t))
	wantNext(t, m, received, "a")
	var count atomic.Int32
	stop := m.Subscribe("fleet/+/osd", func(string, []byte) { count.Add(1) })
	testenv.Eventually(t, "the new topic", func() bool { return m.Publish("fleet/1/osd", nil) == nil && count.Load() > 0 })
	wantNext(t, m, received, "b")
	stop()
	before := count.Load()
	testenv.Check(t, m.Publish("fleet/1/osd", nil))
	if wantNext(t, m, received, "c"); count.Load() != before {
		t.Error("a message came after its subscription had ended")
	}
}

func TestASilentConnectionIsDroppedAndALiveOneKept(t *testing.T) {
	m, received := connect(t, testenv.Must(ParseBroker("tcp://"+testenv.NewMosquitto(t, "").Address))(t), testenv.Log(t))
	wantNext(t, m, received, "a")
	first := m.current.Load()
	m.lastHeard.Store(new(time.Now().Add(time.Minute)))
	if m.DropIfSilent(); len(first.lost) > 0 || !m.Connected() {
		t.Error("a live connection was dropped")
	}
	m.lastHeard.Store(new(time.Now().Add(-time.Minute)))
	m.DropIfSilent()
	testenv.Eventually(t, "a new connection", func() bool { return m.current.Load() != first && m.Connected() })
}

func TestTLSAndPasswords(t *testing.T) {
	dir := t.TempDir()
	certificate, key := testenv.Certificate(t, dir)
	passwords := testenv.WriteFile(t, dir, "passwords", "box:right\n")
	testenv.Check(t, exec.Command(testenv.Program(t, "mosquitto_passwd"), "-U", passwords).Run())
	broker := testenv.NewMosquitto(t, fmt.Sprintf("certfile %s\nkeyfile %s\npassword_file %s",
		certificate, key, passwords))
	settings := func(password string, trusted bool) Broker {
		b := testenv.Must(ParseBroker("tls://box:" + password + "@" + broker.Address))(t)
		if b.TLS.RootCAs = x509.NewCertPool(); trusted {
			b.TLS.RootCAs.AppendCertsFromPEM(testenv.Must(os.ReadFile(certificate))(t))
		}
		return b
	}
	m, received := connect(t, settings("right", true), testenv.Log(t))
	wantNext(t, m, received, "secure")
	_, err := New(settings("wrong", true), testenv.Log(t)).serve(t.Context())
	testenv.WantError(t, err, "not Authorized")
	_, err = New(settings("right", false), testenv.Log(t)).serve(t.Context())
	testenv.WantError(t, err, "certificate")
}
