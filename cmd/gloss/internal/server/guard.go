package server

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const policy = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard keeps other sites' pages out: those whose name was pointed at this machine, and
// those that call it by its own.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		if _, err := netip.ParseAddr(host); err != nil && !strings.EqualFold(host, "localhost") && !s.named(host) {
			writeFailure(w, refuse(http.StatusForbidden, "this server does not answer to the name %q: start it with --host NAME", host))
		} else if from, err := url.Parse(origin); origin != "" && (err != nil || !strings.EqualFold(from.Host, r.Host) && !s.named(from.Host)) {
			writeFailure(w, refuse(http.StatusForbidden, "pages of %q may not call this server", origin))
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) named(host string) bool {
	return host != "" && slices.ContainsFunc(s.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
}
