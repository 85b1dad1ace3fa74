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
	"strings"
	"time"
)

// Broker says where and how to connect.
type Broker struct {
	URL                          *url.URL
	ClientID, Username, Password string
	STOMP                        bool
	// TLS is nil for a plain connection.
	TLS *tls.Config
}

// ParseBroker reads an address such as tcp://host:1883, tls://user:password@host:8883 or stomp://host/vhost.
// Its errors never repeat the address, which may hold a password.
func ParseBroker(address string) (Broker, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" {
		return Broker{}, errors.New("expected an address such as tcp://127.0.0.1:1883")
	}
	b := Broker{URL: u, Username: u.User.Username(), STOMP: strings.HasPrefix(u.Scheme, "stomp")}
	b.Password, _ = u.User.Password()
	port := map[string]string{"tcp": "1883", "mqtt": "1883", "stomp": "61613"}[u.Scheme]
	if port == "" {
		b.TLS = &tls.Config{ServerName: u.Hostname(), MinVersion: tls.VersionTLS12}
		port = map[string]string{"tls": "8883", "ssl": "8883", "mqtts": "8883", "stomps": "61614"}[u.Scheme]
	}
	if port == "" {
		return Broker{}, fmt.Errorf("the scheme %q is not tcp, mqtt, tls, ssl, mqtts, stomp or stomps", u.Scheme)
	}
	port = cmp.Or(u.Port(), port)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return Broker{}, fmt.Errorf("the port %s is outside 1 to 65535", port)
	}
	u.Host = net.JoinHostPort(u.Hostname(), port)
	return b, nil
}

func dial(ctx context.Context, network, address string, limit time.Duration) (net.Conn, error) {
	socket, err := (&net.Dialer{Timeout: limit}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	if tcp, ok := socket.(*net.TCPConn); ok {
		// However the socket closes, the kernel must not go on trying to deliver a command.
		if err := tcp.SetLinger(0); err != nil {
			return nil, errors.Join(err, socket.Close())
		}
	}
	return socket, nil
}

func (b Broker) dial(ctx context.Context, limit time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	socket, err := dial(ctx, "tcp", b.URL.Host, limit)
	if err != nil || b.TLS == nil {
		return socket, err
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
