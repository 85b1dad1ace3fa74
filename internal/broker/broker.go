// Package broker is an MQTT broker inside voiced, for the demo and for a box that has no other.
package broker

import (
	"crypto/subtle"
	"errors"
	"log/slog"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/listeners"
	"github.com/mochi-mqtt/server/v2/packets"
)

const (
	maxPacketBytes = 1 << 20
	maxClients     = 2000
)

// Start listens, and returns the address that it got. With no username, anyone may connect.
func Start(address, username, password string) (listening string, stop func(), err error) {
	capabilities := mochi.NewDefaultServerCapabilities()
	capabilities.MaximumPacketSize, capabilities.MaximumClients = maxPacketBytes, maxClients
	server := mochi.New(&mochi.Options{Logger: slog.New(slog.DiscardHandler), Capabilities: capabilities})
	tcp := listeners.NewTCP(listeners.Config{ID: "voiced", Address: address})
	if err := errors.Join(server.AddHook(&login{username: username, password: password}, nil), server.AddListener(tcp)); err != nil {
		return "", nil, err
	}
	return tcp.Address(), func() { _ = server.Close() }, server.Serve()
}

type login struct {
	mochi.HookBase
	username, password string
}

func (*login) ID() string { return "login" }

func (*login) Provides(event byte) bool {
	return event == mochi.OnConnectAuthenticate || event == mochi.OnACLCheck
}

func (l *login) OnConnectAuthenticate(_ *mochi.Client, p packets.Packet) bool {
	return l.username == "" || string(p.Connect.Username) == l.username && subtle.ConstantTimeCompare(p.Connect.Password, []byte(l.password)) == 1
}

func (*login) OnACLCheck(*mochi.Client, string, bool) bool { return true }
