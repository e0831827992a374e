package hub

import (
	"context"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const partSuffix = ".part"

// Remaining returns the bytes that Download would still have to fetch for path.
func (f File) Remaining(path string) int64 {
	if _, err := os.Stat(path); err == nil {
		return 0
	}
	if info, err := os.Stat(path + partSuffix); err == nil && info.Size() <= f.Size {
		return f.Size - info.Size()
	}
	return f.Size
}

// Download fetches f from repo to path, going on from where an earlier call
// stopped. Mirrors often serve only the main branch, so that is tried when the
// revision is refused; f's hash holds either way. onProgress is told how much
// of the file is there.
func (c *Client) Download(ctx context.Context, repo, revision string, f File, path string, onProgress func(done int64)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	out, err := os.OpenFile(path+partSuffix, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer out.Close()
	p := &partial{File: f, out: out, hash: f.newHash(), onProgress: onProgress}
	if p.have, err = digest(ctx, p.hash, out, onProgress); err != nil {
		return err
	}

	err = c.complete(ctx, c.fileURL(repo, revision, f), p)
	if refused(err) && revision != "main" {
		err = c.complete(ctx, c.fileURL(repo, "main", f), p)
	}
	if err != nil {
		if p.have == 0 || errors.Is(err, errMismatch) {
			os.Remove(out.Name())
		}
		return err
	}
	if err := out.Sync(); err != nil {
		return err
	}
	return os.Rename(out.Name(), path)
}

// fileURL is asked anew on every attempt, because the links that it redirects to expire.
func (c *Client) fileURL(repo, revision string, f File) *url.URL {
	parts := []string{repo, "resolve", url.PathEscape(revision)}
	for part := range strings.SplitSeq(f.Name, "/") {
		parts = append(parts, url.PathEscape(part))
	}
	return c.endpoint.JoinPath(parts...)
}

// complete fills p and checks its hash. Bytes left by an earlier run may be
// what is wrong, so a mismatch with them is worth one fresh start.
func (c *Client) complete(ctx context.Context, u *url.URL, p *partial) error {
	inherited, furthest := p.have > 0, p.have
	err := c.retry(ctx, func() (advanced bool, err error) {
		if p.have < p.Size {
			err = c.get(ctx, u, p.have, p.receive)
		}
		advanced, furthest = p.have > furthest, max(furthest, p.have)
		return advanced, err
	})
	if err != nil || p.matches(p.hash) {
		return err
	}
	if !inherited {
		return fmt.Errorf("%s: %w", u.Redacted(), errMismatch)
	}
	if err := p.restart(); err != nil {
		return err
	}
	return c.complete(ctx, u, p)
}

// A partial is a file being downloaded. Its hash covers the have bytes in out.
type partial struct {
	File
	out        *os.File
	hash       hash.Hash
	have       int64
	onProgress func(done int64)
}

func (p *partial) receive(reply *http.Response, body io.Reader) error {
	if reply.StatusCode == http.StatusOK { // the whole file, whatever range was asked for
		if err := p.restart(); err != nil {
			return err
		}
	} else if got := reply.Header.Get("Content-Range"); !strings.HasPrefix(got, fmt.Sprintf("bytes %d-", p.have)) {
		return errors.Join(fmt.Errorf("asked for %s from byte %d, and got %q", p.Name, p.have, got), p.restart())
	}
	_, err := io.CopyN(p, body, p.Size-p.have)
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return fmt.Errorf("%s ended after %d of %d bytes", p.Name, p.have, p.Size)
	}
	return err
}

func (p *partial) Write(b []byte) (int, error) {
	n, err := p.out.Write(b)
	p.hash.Write(b[:n])
	p.have += int64(n)
	p.onProgress(p.have)
	return n, err
}

func (p *partial) restart() error {
	p.hash, p.have = p.newHash(), 0
	return p.out.Truncate(0)
}
