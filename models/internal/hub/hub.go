// Package hub lists and downloads files from a Hugging Face hub.
//
// A download resumes, is checked against a known hash, and appears under its
// own name only when whole. Callers must keep two downloads of one file apart.
//
// Only package engine is the supported Go API.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/gloss/gloss/models/internal/retry"
)

// attempts is how often in a row a request may fail without getting further.
const attempts = 4

var errStalled = errors.New("the server stopped sending")

// A Client talks to one hub. It honours the proxy variables of the environment.
type Client struct {
	// OnWait, if set, is told when the hub asks for a wait.
	OnWait func(time.Duration)

	endpoint *url.URL
	http     *http.Client
	stall    time.Duration // the longest silence before a request is given up
	backoff  time.Duration // before the first retry; it doubles
}

// FromEnv returns a client for $HF_ENDPOINT, or else the public hub, which
// shows $HF_TOKEN to that host only.
func FromEnv() (*Client, error) {
	address := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("HF_ENDPOINT is not an http:// or https:// address")
	}
	return &Client{
		endpoint: endpoint,
		http:     &http.Client{Transport: bearer{endpoint, strings.TrimSpace(os.Getenv("HF_TOKEN"))}},
		stall:    30 * time.Second,
		backoff:  500 * time.Millisecond,
	}, nil
}

// bearer adds the token hop by hop. Set on the request, net/http would carry it
// along a redirect to a subdomain or another port, such as the hub's CDN.
type bearer struct {
	endpoint *url.URL
	token    string
}

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if b.token != "" && r.URL.Scheme == b.endpoint.Scheme && r.URL.Host == b.endpoint.Host {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+b.token)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// A statusError is a reply other than success.
type statusError struct {
	url  string
	code int
	wait time.Duration // that it asks for
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("%s: %d %s", e.url, e.code, http.StatusText(e.code))
	if e.code == http.StatusUnauthorized || e.code == http.StatusForbidden {
		text += " (check the name; a private or gated model needs HF_TOKEN)"
	} else if e.wait > 0 {
		text += fmt.Sprintf(" (it asks to wait %v)", e.wait.Round(time.Second))
	}
	return text
}

// refused reports whether err is a reply that asking again will not change.
func refused(err error) bool {
	status, ok := errors.AsType[*statusError](err)
	return ok && status.code < 500 && status.code != http.StatusTooManyRequests && status.code != http.StatusRequestTimeout
}

// get asks for u from offset on, and hands a successful reply to read. The
// request fails when the server is silent for too long.
func (c *Client) get(ctx context.Context, u *url.URL, offset int64, read func(*http.Response, io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.stall, func() { cancel(errStalled) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", "gloss")
	request.Header.Set("Accept-Encoding", "identity") // offsets count the file's own bytes
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	reply, err := c.http.Do(request)
	if err == nil {
		defer reply.Body.Close()
		if reply.StatusCode != http.StatusOK && reply.StatusCode != http.StatusPartialContent {
			return &statusError{u.Redacted(), reply.StatusCode, retry.After(reply.Header)}
		}
		err = read(reply, io.TeeReader(reply.Body, onWrite(func(int) error {
			watchdog.Reset(c.stall)
			return nil
		})))
	}
	if err != nil && context.Cause(ctx) == errStalled {
		return fmt.Errorf("%s: %w", u.Redacted(), errStalled)
	}
	return err
}

// retry calls try until it succeeds, fails for good, or has failed several
// times in a row without advancing.
func (c *Client) retry(ctx context.Context, try func() (advanced bool, err error)) error {
	for failures := 1; ; failures++ {
		advanced, err := try()
		if advanced {
			failures = 1
		}
		_, local := errors.AsType[*os.PathError](err)
		wait := c.backoff << (failures - 1)
		status, ok := errors.AsType[*statusError](err)
		asked := ok && retry.Busy(status.code) && status.wait > 0
		if asked {
			wait += status.wait
		}
		if err == nil || local || refused(err) || failures == attempts || wait > retry.Longest {
			return err
		} else if asked && c.OnWait != nil {
			c.OnWait(wait)
		}
		if err := retry.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// onWrite is a writer that is told only how many bytes pass.
type onWrite func(n int) error

func (f onWrite) Write(p []byte) (int, error) { return len(p), f(len(p)) }
