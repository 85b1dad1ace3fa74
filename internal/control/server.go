package control

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/dialog"
	"voiced/internal/health"
	"voiced/store"
)

const (
	pageSize       = 500
	maxTextBytes   = 4096 // more than the grammar reads
	maxRecognising = 4
	requestLimit   = time.Minute
	shutdownLimit  = 3 * time.Second
)

// Server answers on the socket.
type Server struct {
	http     *http.Server
	listener net.Listener
	dataDir  string
}

// Daemon is what the socket gives access to.
type Daemon struct {
	*dialog.Dialog
	Journal  *store.Journal
	Rows     func(table store.Table, after uint64, limit int) ([]store.Row, error)
	Snapshot func(file string, w io.Writer) error
	Status   func() Status
}

// Status is how a running daemon is.
type Status struct {
	health.Report
	// Console has its addresses, with the secret.
	Console []string
}

// Listen opens the socket. The caller must hold the journal.
func Listen(dataDir string, d Daemon) (*Server, error) {
	listener, err := listen(dataDir)
	if err != nil {
		return nil, err
	}
	mux, recognising := http.NewServeMux(), make(chan struct{}, maxRecognising)
	mux.Handle("POST /text", answering(func(r *http.Request) (any, error) {
		text, err := io.ReadAll(io.LimitReader(r.Body, maxTextBytes))
		if err != nil {
			return nil, err
		}
		return d.Type(r.Context(), string(text))
	}))
	mux.Handle("POST /wav", answering(func(r *http.Request) (any, error) {
		select {
		case recognising <- struct{}{}:
			defer func() { <-recognising }()
		default:
			return nil, errors.New("too many recordings at once")
		}
		recording, err := audio.ReadWAV(r.Body, asr.MaxAudio)
		if err != nil {
			return nil, err
		}
		return d.Play(r.Context(), recording)
	}))
	mux.Handle("GET /journal", answering(func(r *http.Request) (any, error) {
		after, err := strconv.ParseUint(r.FormValue("after"), 10, 64)
		if err != nil {
			return nil, err
		}
		return d.Journal.After(after, pageSize)
	}))
	mux.Handle("GET /rows", answering(func(r *http.Request) (any, error) {
		after, err := strconv.ParseUint(r.FormValue("after"), 10, 64)
		if err != nil {
			return nil, err
		}
		return d.Rows(store.Table(r.FormValue("table")), after, pageSize)
	}))
	mux.Handle("GET /status", answering(func(*http.Request) (any, error) { return d.Status(), nil }))
	mux.Handle("GET /snapshot", serveSnapshot(dataDir, d.Snapshot))
	return &Server{&http.Server{Handler: mux, ReadTimeout: requestLimit, WriteTimeout: requestLimit}, listener, dataDir}, nil
}

func answering(answer func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if result, err := answer(r); err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		} else {
			_ = json.NewEncoder(w).Encode(result) // the client may have gone
		}
	}
}

// Run serves until ctx ends, lets requests finish, and removes the socket.
func (s *Server) Run(ctx context.Context) {
	go func() { _ = s.http.Serve(s.listener) }()
	<-ctx.Done()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownLimit)
	defer cancel()
	if s.http.Shutdown(grace) != nil {
		_ = s.http.Close()
	}
	_ = os.Remove(filepath.Join(s.dataDir, socketFolder, socketName))
}
