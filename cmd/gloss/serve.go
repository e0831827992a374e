package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log"
	"net"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"github.com/gloss/gloss/cmd/gloss/internal/access"
	"github.com/gloss/gloss/cmd/gloss/internal/server"
	"github.com/gloss/gloss/cmd/gloss/internal/watch"
)

const usualAddress = "127.0.0.1:7470"

type serveOptions struct {
	server.Options
	listen, cert, key string
	watch             bool
}

func (a *app) serveCommand() *cobra.Command {
	var o serveOptions
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the page, and the routes that other tools call",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.serve(command.Context(), o) },
	}
	f := command.Flags()
	f.StringVar(&o.listen, "listen", usualAddress, "the `HOST:PORT` to listen on")
	f.StringArrayVar(&o.Hosts, "host", nil, "a `name` to answer to, beside localhost and IP addresses (may be repeated)")
	f.StringVar(&o.cert, "tls-cert", "", "the PEM `file` of a certificate, to serve HTTPS")
	f.StringVar(&o.key, "tls-key", "", "the PEM `file` of its key")
	f.BoolVar(&o.watch, "watch", false, "keep the index in step with its folders")
	f.DurationVar(&o.Idle, "idle", 15*time.Minute, "unload the models after this `time` without work; 0 keeps them")
	f.IntVar(&o.Parallel, "parallel", 0, "how many questions run at once (default 4, or 1 with the profile edge)")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return command
}

func (a *app) serve(ctx context.Context, o serveOptions) error {
	host, _, err := net.SplitHostPort(o.listen)
	if err != nil || o.Idle < 0 {
		return usage("--listen takes HOST:PORT, such as 127.0.0.1:7470, and --idle a time such as 15m")
	}
	scheme := "http"
	if o.cert != "" {
		pair, err := tls.LoadX509KeyPair(o.cert, o.key)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		scheme, o.TLS = "https", &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	if o.Parallel == 0 {
		if o.Parallel = 4; a.options.Profile == "edge" {
			o.Parallel = 1
		}
	}
	a.options.Parallel = o.Parallel
	e, err := a.open(ctx)
	if err != nil {
		return err
	}
	defer e.Close()
	listener, err := net.Listen("tcp", o.listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	address := listener.Addr().(*net.TCPAddr)
	loopback := address.IP.IsLoopback()
	if o.Hosts = append(o.Hosts, host); !loopback {
		own, _ := os.Hostname()
		o.Hosts = append(o.Hosts, own, own+".local")
	}
	o.Log = log.New(a.progress.out, "gloss: ", log.LstdFlags)
	s, err := server.New(e, o.Options)
	if err != nil {
		return err
	}
	defer s.Close()
	if !loopback && o.TLS == nil {
		a.progress.say("Note: without --tls-cert and --tls-key, tokens and documents cross the network as plain text.")
	}
	if err := a.announce(access.KeyringOf(e.IndexDir()), scheme, address); err != nil {
		return err
	}
	lingering.Store(int64(server.Grace + 3*time.Second))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.Serve(ctx, listener) })
	if o.watch {
		group.Go(func() error { return (&watch.Watcher{Engine: e, OnEvent: s.Syncing, OnSync: s.Synced}).Run(ctx) })
	}
	return group.Wait()
}

// announce prints the server's address. The owner's link is printed when it is new, and to a
// terminal, so that a service's log does not collect it at every start.
func (a *app) announce(keys access.Keyring, scheme string, address *net.TCPAddr) error {
	url := fmt.Sprintf("%s://%s", scheme, address)
	own := url
	if address.IP.IsUnspecified() { // browsers refuse that
		own = fmt.Sprintf("%s://localhost:%d", scheme, address.Port)
	}
	_, made, err := keys.Owner()
	if err = cmp.Or(err, keys.SetAddress(own)); err != nil {
		return err
	}
	at := map[string]string{"url": url}
	if out, ok := a.stdout.(*os.File); made || ok && term.IsTerminal(int(out.Fd())) {
		if at["link"], _, err = keys.Link(own); err != nil {
			return err
		}
	}
	return a.print(at, func(p *page) {
		if p.line("Gloss is at %s", url); at["link"] != "" {
			p.line("This link signs you in as its owner, so keep it to yourself:\n\n    %s\n", at["link"])
		}
		p.line("`gloss token link` prints the owner's link, and `gloss token add NAME` makes a token for another client.")
	})
}
