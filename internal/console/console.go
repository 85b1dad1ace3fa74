// Package console serves the operator's page, its WebSocket, the metrics and the health check. docs/console.md describes them.
package console

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"voiced/internal/alarm"
	"voiced/internal/dialog"
	"voiced/internal/health"
	"voiced/internal/ledger"
	"voiced/internal/listen"
	"voiced/internal/plan"
	"voiced/internal/report"
	"voiced/store"
)

const (
	requestLimit = 10 * time.Second
	retryAfter   = 2 * time.Second
	listedRows   = 300
)

// Settings are the configuration's.
type Settings struct {
	// Listen is empty for no console.
	Listen   string   `yaml:"listen"`
	Hosts    []string `yaml:"hosts"`
	CertFile string   `yaml:"cert_file"`
	KeyFile  string   `yaml:"key_file"`
	Tiles    string   `yaml:"tiles"`
}

// TLS is nil if there is no certificate.
func (s Settings) TLS() (*tls.Config, error) {
	if s.CertFile+s.KeyFile == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(s.CertFile, s.KeyFile)
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, err
}

// Box is what the console shows and works. Everything that it does goes through the dialog.
type Box struct {
	Dialog    *dialog.Dialog
	Situation func() plan.Situation
	Waiting   func() *plan.Proposal
	Alarms    func() []alarm.Alarm
	Health    func() health.Report
	Records   func() ledger.Book
	Journal   func(last int) ([]store.Entry, error)
	NewKey    func() *listen.Key
	Metrics   http.Handler
}

// Console may be used concurrently.
type Console struct {
	Settings
	box     Box
	log     *slog.Logger
	secret  string
	tls     *tls.Config
	tiles   *tileSet
	began   time.Time
	address atomic.Pointer[net.TCPAddr]
	hub
}

// New returns a console that Start will open.
func New(settings Settings, dataDir string, box Box, log *slog.Logger) (c *Console, err error) {
	c = &Console{Settings: settings, box: box, log: log, began: time.Now(), hub: hub{clients: map[*client]bool{}, trails: map[string][]position{}}}
	var tlsErr error
	c.secret, err = loadSecret(dataDir)
	if c.tls, tlsErr = settings.TLS(); err != nil || tlsErr != nil {
		return nil, errors.Join(err, tlsErr)
	}
	if settings.Tiles != "" {
		if c.tiles, err = openTiles(settings.Tiles); err != nil {
			log.Warn("the console's map has no tiles", "error", err)
		}
	}
	return c, nil
}

// Addresses are those at which a browser is let in. There are none until the port is open.
func (c *Console) Addresses() (addresses []string) {
	bound := c.address.Load()
	if bound == nil {
		return nil
	}
	ips := []net.IP{bound.IP}
	if own, _ := net.InterfaceAddrs(); bound.IP.IsUnspecified() {
		ips = []net.IP{net.IPv4(127, 0, 0, 1)}
		for _, each := range own {
			if network, ok := each.(*net.IPNet); ok && network.IP.IsGlobalUnicast() && network.IP.To4() != nil {
				ips = append(ips, network.IP)
			}
		}
	}
	for _, ip := range ips {
		addresses = append(addresses, fmt.Sprintf("%s://%s/?token=%s",
			map[bool]string{false: "http", true: "https"}[c.tls != nil], &net.TCPAddr{IP: ip, Port: bound.Port}, url.QueryEscape(c.secret)))
	}
	return addresses
}

// Start serves until ctx ends, and returns a function that waits for that.
// If the port cannot be opened it keeps trying, since the network may come up after voiced.
func (c *Console) Start(ctx context.Context) (wait func()) {
	server := &http.Server{
		Handler: c.guard(c.routes()), ReadHeaderTimeout: requestLimit, IdleTimeout: time.Minute, MaxHeaderBytes: 32 << 10,
		BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: slog.NewLogLogger(c.log.Handler(), slog.LevelDebug),
	}
	listener, err := c.listen()
	if err != nil {
		c.log.Warn("no console yet; retrying", "error", err)
	}
	var running sync.WaitGroup
	running.Go(func() {
		for ; listener == nil; listener, _ = c.listen() {
			select {
			case <-ctx.Done():
				return
			case <-time.After(retryAfter):
			}
		}
		defer context.AfterFunc(ctx, func() { _ = server.Close() })()
		_ = server.Serve(listener)
	})
	running.Go(func() { c.broadcastState(ctx) })
	return func() {
		running.Wait()
		c.serving.Wait()
		c.tiles.close()
	}
}

func (c *Console) listen() (net.Listener, error) {
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return nil, err
	}
	bound, _ := listener.Addr().(*net.TCPAddr)
	c.address.Store(bound)
	if c.log.Info("the console is open; `voiced console` prints its address with the secret", "address", bound); c.tls != nil {
		return tls.NewListener(listener, c.tls), nil
	}
	if !bound.IP.IsLoopback() {
		c.log.Warn("the console has no TLS, so anyone who can watch its network can take its secret")
	}
	return listener, nil
}

func (c *Console) routes() http.Handler {
	page, _ := fs.Sub(assets, "page")
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("GET /metrics", c.box.Metrics)
	mux.HandleFunc("GET /tiles/{z}/{x}/{y}", c.tiles.serve)
	mux.HandleFunc("GET /api/records", func(w http.ResponseWriter, _ *http.Request) {
		c.serveRows(w, report.Sources{Records: c.box.Records()}, nil)
	})
	mux.HandleFunc("GET /api/journal", func(w http.ResponseWriter, _ *http.Request) {
		entries, err := c.box.Journal(listedRows)
		c.serveRows(w, report.Sources{Journal: entries}, err)
	})
	// A hold must not depend on a socket that may have stalled.
	mux.HandleFunc("POST /api/hold", func(w http.ResponseWriter, _ *http.Request) {
		c.box.Dialog.HoldAll()
		w.WriteHeader(http.StatusNoContent)
	})
	mux.HandleFunc("GET /ws", c.serveSocket)
	return mux
}

func (c *Console) serveRows(w http.ResponseWriter, sources report.Sources, err error) {
	if err != nil {
		c.log.Error("cannot read the journal", "error", err)
		http.Error(w, "日志无法读取", http.StatusInternalServerError)
		return
	}
	sources.Site = c.box.Situation().Site
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(report.New(sources, time.Now()).Listing(listedRows)) // the client may have gone
}

func (c *Console) serveHealth(w http.ResponseWriter) {
	now := c.box.Health()
	if w.Header().Set("Content-Type", "text/plain; charset=utf-8"); !now.Works() {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_, _ = fmt.Fprintln(w, now.Summary())
}
