package link

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"syscall"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/site"
)

const maxDatagramBytes = 64 << 10

// NewPort returns a connection that carries bare bytes, which Run will open. Subscribe to "#".
// A message's topic is the address that it came from or goes to, and is empty where there is only one.
func NewPort(e site.Endpoint, log *slog.Logger) *Conn {
	return newConn(log.With("endpoint", e.Scheme+"://"+e.Address), func(ctx context.Context, c *Conn, s *session) error {
		switch e.Scheme {
		case site.UDP:
			return listenUDP(ctx, c, s, e.Address)
		case site.Serial:
			port, err := openSerial(e.Address, e.Baud)
			if err == nil {
				s.cut = func() { closeSerial(port) }
				stream(c, s, port)
			}
			return err
		default:
			socket, err := dial(ctx, map[string]string{site.TCP: "tcp", site.UDPOut: "udp"}[e.Scheme], e.Address, connectTimeout)
			if err == nil {
				s.cut = func() { _ = socket.Close() }
				stream(c, s, socket)
			}
			return err
		}
	})
}

type timedStream interface {
	io.ReadWriter
	SetWriteDeadline(time.Time) error
}

func stream(c *Conn, s *session, port timedStream) {
	s.write = func(_ context.Context, _ string, payload []byte, _ bool) error {
		_ = port.SetWriteDeadline(time.Now().Add(writeTimeout)) // a closed port fails the write too
		_, err := port.Write(payload)
		if errors.Is(err, syscall.ECONNREFUSED) {
			return fleet.ErrLinkDown
		}
		return err
	}
	go pump(c, s, func(buffer []byte) (int, string, error) {
		n, err := port.Read(buffer)
		if errors.Is(err, syscall.ECONNREFUSED) { // on UDP, only news that the far end is not listening yet
			return 0, "", nil
		}
		return n, "", err
	})
}

func listenUDP(ctx context.Context, c *Conn, s *session, address string) error {
	socket, err := (&net.ListenConfig{}).ListenPacket(ctx, "udp", address)
	if err != nil {
		return err
	}
	s.cut = func() { _ = socket.Close() }
	s.write = func(_ context.Context, peer string, payload []byte, _ bool) error {
		// One vehicle that cannot be reached is no reason to close the socket on the others.
		to, err := netip.ParseAddrPort(peer)
		if err == nil {
			_ = socket.SetWriteDeadline(time.Now().Add(writeTimeout))
			_, err = socket.WriteTo(payload, net.UDPAddrFromAddrPort(to))
		}
		if err != nil {
			return fleet.ErrLinkDown
		}
		return nil
	}
	go pump(c, s, func(buffer []byte) (int, string, error) {
		n, from, err := socket.ReadFrom(buffer)
		if err != nil {
			return 0, "", err
		}
		return n, from.String(), nil
	})
	return nil
}

// pump lends each handler its buffer, which the next read overwrites.
func pump(c *Conn, s *session, read func([]byte) (n int, peer string, err error)) {
	buffer := make([]byte, maxDatagramBytes)
	for {
		n, peer, err := read(buffer)
		if err != nil {
			s.end(err)
			return
		}
		if n > 0 {
			c.receive(peer, buffer[:n])
		}
	}
}
