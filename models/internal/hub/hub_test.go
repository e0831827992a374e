package hub

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const content = "0123456789abcdefghij"

var file = File{Name: "sub/a b.bin", Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}

func serve(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

// start returns a client of a hub that h serves, and a way to see the requests so far.
func start(t *testing.T, h http.HandlerFunc) (*Client, func() []string) {
	var mu sync.Mutex
	var log []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		log = append(log, r.Header.Get("Range"))
		mu.Unlock()
		h(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	t.Setenv("HF_TOKEN", "made-up")
	c, err := FromEnv()
	if err != nil {
		t.Fatal(err)
	}
	c.backoff = time.Millisecond
	return c, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(log)
	}
}

// sendThree starts the right reply, and sends three bytes of it.
func sendThree(w http.ResponseWriter, r *http.Request) {
	reply := httptest.NewRecorder()
	serve(reply, r)
	w.Header().Set("Content-Range", reply.Header().Get("Content-Range"))
	w.Header().Set("Content-Length", fmt.Sprint(reply.Body.Len()))
	w.WriteHeader(reply.Code)
	w.Write(reply.Body.Next(3))
	w.(http.Flusher).Flush()
}

func TestDownload(t *testing.T) {
	text := func(s string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, s) }
	}
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for _, c := range []struct {
		name, part string
		handler    http.HandlerFunc
		ranges     []string
		failure    string
		left       int64
	}{
		{name: "fresh", handler: serve, ranges: []string{""}},
		{name: "resumed", part: content[:7], handler: serve, ranges: []string{"bytes=7-"}},
		{name: "only the rename was left", part: content, handler: serve},
		{name: "range ignored", part: content[:7], handler: text(content), ranges: []string{"bytes=7-"}},
		{name: "bad part", part: "XXX", handler: serve, ranges: []string{"bytes=3-", ""}},
		{name: "long part", part: content + "X", handler: serve, ranges: []string{""}},
		{name: "drops that advance", handler: sendThree,
			ranges: []string{"", "bytes=3-", "bytes=6-", "bytes=9-", "bytes=12-", "bytes=15-", "bytes=18-"}},
		{name: "only main", ranges: []string{"", ""}, handler: func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/o/r/resolve/main/sub/a b.bin" {
				http.NotFound(w, r)
				return
			}
			serve(w, r)
		}},
		{name: "other bytes", handler: text(strings.ToUpper(content)), ranges: []string{""}, failure: "checksum", left: 20},
		{name: "always short", handler: text(content[:5]), ranges: []string{"", "bytes=5-", "bytes=5-", "bytes=5-"}, failure: "after 5 of 20", left: 15},
		{name: "down", part: content[:7], handler: status(503), ranges: slices.Repeat([]string{"bytes=7-"}, attempts), failure: "503", left: 13},
		{name: "gated", handler: status(401), ranges: []string{"", ""}, failure: "HF_TOKEN", left: 20},
	} {
		t.Run(c.name, func(t *testing.T) {
			client, ranges := start(t, c.handler)
			path := filepath.Join(t.TempDir(), "a")
			if err := os.WriteFile(path+partSuffix, []byte(c.part), 0o644); err != nil {
				t.Fatal(err)
			}
			err := client.Download(t.Context(), "o/r", "abc", file, path, func(int64) {})
			got, _ := os.ReadFile(path)
			if c.failure == "" && (err != nil || string(got) != content) {
				t.Errorf("got %q, %v", got, err)
			}
			if c.failure != "" && (err == nil || !strings.Contains(err.Error(), c.failure)) {
				t.Errorf("error %v, want %q", err, c.failure)
			}
			if !slices.Equal(ranges(), c.ranges) || file.Remaining(path) != c.left {
				t.Errorf("ranges %q with %d bytes left, want %q and %d", ranges(), file.Remaining(path), c.ranges, c.left)
			}
		})
	}
}

func hangAfterThree(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Range") != "" {
		serve(w, r)
		return
	}
	sendThree(w, r)
	<-r.Context().Done()
}

func TestStallIsRetried(t *testing.T) {
	client, ranges := start(t, hangAfterThree)
	client.stall = 300 * time.Millisecond
	err := client.Download(t.Context(), "o/r", "main", file, filepath.Join(t.TempDir(), "a"), func(int64) {})
	if err != nil || !slices.Contains(ranges(), "bytes=3-") {
		t.Errorf("error %v after ranges %q", err, ranges())
	}
}

func TestCancelKeepsWhatCame(t *testing.T) {
	client, _ := start(t, hangAfterThree)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	path := filepath.Join(t.TempDir(), "a")
	err := client.Download(ctx, "o/r", "main", file, path, func(int64) { cancel() })
	if !errors.Is(err, context.Canceled) || file.Remaining(path) != 17 {
		t.Errorf("error %v with %d bytes left", err, file.Remaining(path))
	}
}

func TestTokenStaysWithTheHub(t *testing.T) {
	cdn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token followed a redirect")
		}
		serve(w, r)
	}))
	defer cdn.Close()
	client, _ := start(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer made-up" {
			t.Error("the hub got no token")
		}
		http.Redirect(w, r, cdn.URL, http.StatusFound)
	})
	if err := client.Download(t.Context(), "o/r", "main", file, filepath.Join(t.TempDir(), "a"), func(int64) {}); err != nil {
		t.Error(err)
	}
}

func TestListFollowsPages(t *testing.T) {
	const helloID = "ce013625030ba8dba906f756967f9e9ca394464a" // echo hello | git hash-object --stdin
	client, _ := start(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("cursor") {
			fmt.Fprintf(w, `[{"type": "file", "path": "small", "size": 6, "oid": %q}]`, helloID)
			return
		}
		w.Header().Set("Link", `<http://`+r.Host+r.URL.Path+`?cursor=2>; rel="next"`)
		fmt.Fprint(w, `[{"type": "directory", "path": "d"}, {"type": "file", "path": "../out"},
			{"type": "file", "path": "d/big", "size": 9, "oid": "pointer", "lfs": {"oid": "content"}}]`)
	})
	files, err := client.List(t.Context(), "o/r", "main")
	if want := []File{{"d/big", 9, "content", "pointer"}, {"small", 6, "", helloID}}; err != nil || !slices.Equal(files, want) {
		t.Fatalf("got %v, %v", files, err)
	}
	for text, good := range map[string]bool{"hello\n": true, "jello\n": false, "hello": false} {
		path := filepath.Join(t.TempDir(), "small")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if err := files[1].Verify(t.Context(), path, func(int64) {}); (err == nil) != good {
			t.Errorf("verify %q: %v", text, err)
		}
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	for header, waits := range map[string]bool{`"api";r=7;t=900, "resolvers";r=0;t=1`: true, `"resolvers";r=0;t=3600`: false} {
		opens := time.Now().Add(time.Second)
		client, requests := start(t, func(w http.ResponseWriter, r *http.Request) {
			if time.Now().Before(opens) {
				w.Header().Set("RateLimit", header)
				w.WriteHeader(http.StatusTooManyRequests)
				return
			}
			serve(w, r)
		})
		var told time.Duration
		client.OnWait = func(wait time.Duration) { told = wait }
		err := client.Download(t.Context(), "o/r", "abc", file, filepath.Join(t.TempDir(), "a"), func(int64) {})
		if waits && (err != nil || told < time.Second || len(requests()) != 2) || !waits && (err == nil || !strings.Contains(err.Error(), "wait 1h")) {
			t.Errorf("%s: %v, after %d requests and a wait of %v", header, err, len(requests()), told)
		}
	}
}
