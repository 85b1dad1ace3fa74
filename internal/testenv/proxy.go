package testenv

import (
	"io"
	"net"
	"sync"
	"testing"
)

// Proxy passes TCP on to a test's own server, over a link that can be cut.
type Proxy struct {
	Address string
	mu      sync.Mutex
	cut     bool
	open    []net.Conn
}

// NewProxy listens until the test ends.
func NewProxy(t testing.TB, server string) *Proxy {
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	p := &Proxy{Address: listener.Addr().String()}
	t.Cleanup(func() {
		_ = listener.Close()
		p.Cut(true)
	})
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			p.join(near, server)
		}
	}()
	return p
}

func (p *Proxy) join(near net.Conn, server string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var far net.Conn
	if !p.cut {
		far, _ = net.Dial("tcp", server)
	}
	if far == nil {
		_ = near.Close()
		return
	}
	p.open = append(p.open, near, far)
	for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
		go func() {
			_, _ = io.Copy(ends[0], ends[1])
			_ = ends[0].Close()
		}()
	}
}

// Cut ends every connection and refuses new ones, or lets them through again.
func (p *Proxy) Cut(cut bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cut = cut; cut {
		for _, conn := range p.open {
			_ = conn.Close()
		}
		p.open = nil
	}
}
