// Package server puts an engine behind HTTP: the page, Gloss's JSON routes, and those that
// OpenAI's clients, rerankers' clients and Search-R1's trainer call.
//
// Every request that reads documents takes its scope from call.scope, which holds the limit
// of the caller's token. The server keeps no conversation: a client sends its own.
package server

import (
	"context"
	"crypto/tls"
	"embed"
	"errors"
	"io/fs"
	"log"
	"net"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/gloss/gloss/cmd/gloss/internal/access"
	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/state"
)

// Grace is how long the requests under way may go on after a stop.
const Grace = 5 * time.Second

const auditMegabytes = 10

//go:embed page openapi.json
var assets embed.FS

// Options configure a Server.
type Options struct {
	// Parallel is how many questions run at once.
	Parallel int
	// Idle is how long the models stay loaded without work. Zero is for ever.
	Idle time.Duration
	// Hosts are the names by which the server may be called, beside localhost and IP addresses.
	Hosts []string
	TLS   *tls.Config
	Log   *log.Logger
}

// Server serves one engine.
type Server struct {
	Options
	engine  *engine.Engine
	keys    access.Keyring
	audit   *state.Audit
	answers *cache
	metrics *metrics
	library library
	lanes   map[string]*lane
	idle    *time.Timer // or nil

	// life ends when a stop's Grace does.
	life context.Context
	end  context.CancelFunc
}

// New returns a server, which must be closed. It loads no model.
func New(e *engine.Engine, o Options) (s *Server, err error) {
	s = &Server{Options: o, engine: e, keys: access.KeyringOf(e.IndexDir()), answers: newCache(), lanes: newLanes(o.Parallel)}
	if s.audit, err = s.keys.OpenAudit(auditMegabytes); err != nil {
		return nil, err
	}
	s.metrics = newMetrics(s.lanes)
	s.life, s.end = context.WithCancel(context.Background())
	if o.Idle > 0 {
		s.idle = time.NewTimer(o.Idle)
		s.idle.Stop()
		go s.unloadWhenIdle()
	}
	return s, nil
}

// Close ends the requests under way.
func (s *Server) Close() { s.end() }

// worked starts the idle time again.
func (s *Server) worked() {
	if s.idle != nil {
		s.idle.Reset(s.Idle)
	}
}

func (s *Server) unloadWhenIdle() {
	for {
		select {
		case <-s.life.Done():
			return
		case <-s.idle.C:
			if !s.engine.Unload() {
				s.worked()
				continue
			}
			debug.FreeOSMemory()
			s.metrics.unloads.Inc()
		}
	}
}

// Handler returns all the routes.
func (s *Server) Handler() http.Handler {
	mux := http.NewServeMux()
	for _, r := range routes {
		mux.HandleFunc(r.method+" "+r.path, func(w http.ResponseWriter, req *http.Request) { s.handle(r, w, req) })
	}
	page, _ := fs.Sub(assets, "page")
	mux.Handle("GET /{$}", http.FileServerFS(page))
	mux.Handle("GET /page/{file}", http.FileServerFS(assets))
	mux.Handle("GET /openapi.json", http.FileServerFS(assets))
	mux.HandleFunc("GET /healthz", s.health)
	return s.guard(mux)
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	if _, err := s.engine.Generation(r.Context()); err != nil {
		s.Log.Print(err)
		writeFailure(w, refuse(http.StatusServiceUnavailable, "the index cannot be read; the server's log says why"))
		return
	}
	writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}

// Serve answers on a listener until ctx ends, and then for up to Grace.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s.Handler(), ErrorLog: s.Log, BaseContext: func(net.Listener) context.Context { return s.life },
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	if s.TLS != nil {
		listener = tls.NewListener(listener, s.TLS)
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	defer time.AfterFunc(Grace, s.end).Stop()
	last, cancel := context.WithTimeout(context.Background(), Grace+2*time.Second)
	defer cancel()
	if err := server.Shutdown(last); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
