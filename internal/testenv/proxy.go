package testenv

import (
	"io"
	"net"
	"sync"
	"testing"
)

// Proxy passes TCP on to a test's own server, over a link that can be cut or stalled.
type Proxy struct {
	Address string
	mu      sync.Mutex
	cut     bool
	open    []net.Conn
	stalled sync.RWMutex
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
			_, _ = io.Copy(gated{ends[0], &p.stalled}, ends[1])
			_ = ends[0].Close()
		}()
	}
}

type gated struct {
	to   io.Writer
	gate *sync.RWMutex
}

func (g gated) Write(data []byte) (int, error) {
	g.gate.RLock()
	defer g.gate.RUnlock()
	return g.to.Write(data)
}

// Stall keeps connections open, and holds back what they carry until resume is called.
func (p *Proxy) Stall() (resume func()) {
	p.stalled.Lock()
	return p.stalled.Unlock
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
