package link

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"time"
)

// Broker says where and how to connect.
type Broker struct {
	URL                          *url.URL
	ClientID, Username, Password string
	// TLS is nil for a plain connection.
	TLS *tls.Config
}

// ParseBroker reads an address such as tcp://host:1883 or tls://user:password@host:8883.
// Its errors never repeat the address, which may hold a password.
func ParseBroker(address string) (Broker, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" {
		return Broker{}, errors.New("expected an address such as tcp://127.0.0.1:1883")
	}
	b, port := Broker{URL: u, Username: u.User.Username()}, "1883"
	b.Password, _ = u.User.Password()
	switch u.Scheme {
	case "tcp", "mqtt":
	case "tls", "ssl", "mqtts":
		b.TLS, port = &tls.Config{ServerName: u.Hostname(), MinVersion: tls.VersionTLS12}, "8883"
	default:
		return Broker{}, fmt.Errorf("the scheme %q is not tcp, mqtt, tls, ssl or mqtts", u.Scheme)
	}
	port = cmp.Or(u.Port(), port)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return Broker{}, fmt.Errorf("the port %s is outside 1 to 65535", port)
	}
	u.Host = net.JoinHostPort(u.Hostname(), port)
	return b, nil
}

func (b Broker) dial(ctx context.Context, limit time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	socket, err := (&net.Dialer{}).DialContext(ctx, "tcp", b.URL.Host)
	if err != nil {
		return nil, err
	}
	if tcp, ok := socket.(*net.TCPConn); ok {
		// However the socket closes, the kernel must not go on trying to deliver a command.
		if err := tcp.SetLinger(0); err != nil {
			return nil, errors.Join(err, socket.Close())
		}
	}
	if b.TLS == nil {
		return socket, nil
	}
	secure := tls.Client(socket, b.TLS)
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = socket.Close()
		return nil, err
	}
	return secure, nil
}

// rawSocket is for closing at once: closing a TLS connection first writes to it.
func rawSocket(socket net.Conn) net.Conn {
	if secure, ok := socket.(*tls.Conn); ok {
		return secure.NetConn()
	}
	return socket
}
