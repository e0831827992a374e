package main

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gloss/gloss/engine"
)

// start runs a command until the test ends, and then expects it to stop cleanly.
func (u *user) start(stdin io.Reader, args ...string) io.ReadCloser {
	out, in := io.Pipe()
	code := make(chan int)
	go func() {
		defer close(code)
		c := run(u.Context(), append([]string{"--profile", "tiny"}, args...), stdin, in, os.Stderr)
		in.Close()
		code <- c
	}()
	u.Cleanup(func() {
		if c := <-code; c != exitDone {
			u.Errorf("gloss %s stopped with %d", args, c)
		}
	})
	return out
}

// remote is a client of gloss serve.
type remote struct {
	*http.Client
	url, token string
}

func (u *user) serve(args ...string) remote {
	line, _ := bufio.NewReader(u.start(nil, append([]string{"serve", "--json", "--listen", "127.0.0.1:0"}, args...)...)).ReadBytes('\n')
	var at struct{ URL, Link string }
	if err := json.Unmarshal(line, &at); err != nil {
		u.Fatal(err)
	}
	_, token, _ := strings.Cut(at.Link, at.URL+"/#token=")
	return remote{Client: http.DefaultClient, url: at.URL, token: token}
}

func (r remote) post(path, body string) (status int, reply string) {
	req, _ := http.NewRequest("POST", r.url+path, strings.NewReader(body))
	req.Header.Set("Authorization", "Bearer "+r.token)
	response, err := r.Do(req)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func TestServeWithTLSAndTokens(t *testing.T) {
	u := withSamples(t)
	lender := httptest.NewTLSServer(nil) // of a certificate, and of a client that trusts it
	lender.Close()
	key, _ := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	dir := u.folder(map[string]string{
		"cert": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
		"key":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	})
	u.run(exitFailed, "token", "add", "a", "--in", "nowhere")
	token, _ := u.run(exitDone, "token", "add", "tenant", "--in", samples+"/lease.txt")
	list, _ := u.run(exitDone, "token", "list")
	u.wants(list, "tenant", "read", "lease.txt")
	r := u.serve("--tls-cert", dir+"/cert", "--tls-key", dir+"/key")
	r.Client, r.token = lender.Client(), strings.TrimSpace(token)
	if status, hits := r.post("/api/search", `{"query": "pump rent"}`); status != 200 || !strings.Contains(hits, "lease.txt") || strings.Contains(hits, "halden") {
		t.Errorf("%d %s", status, hits)
	}
	u.run(exitDone, "token", "revoke", "tenant")
	if status, _ := r.post("/api/search", `{"query": "rent"}`); status != 401 {
		t.Errorf("a revoked token got %d", status)
	}
}

func TestTheServerIsClosedWhateverBecameOfItsTokens(t *testing.T) {
	u := newUser(t)
	dir := u.folder(map[string]string{"own.txt": "Mine."})
	u.must(os.Symlink(dir, dir+"/link"))
	t.Setenv("GLOSS_INDEX", dir+"/link/new/index")
	var before, after struct{ Folder string }
	t.Setenv("GLOSS_STATE", "")
	u.json(&before, "token", "list")
	u.must(os.MkdirAll(dir+"/new/index", 0o700))
	if u.json(&after, "token", "list"); before != after {
		t.Errorf("making the index moved its tokens from %s to %s", before, after)
	}
	closed := func(when string, r remote) {
		r.token = ""
		if status, _ := r.post("/api/add", `{"paths": ["`+dir+`/own.txt"]}`); status != 401 {
			t.Errorf("%s, a stranger got %d", when, status)
		}
	}
	t.Setenv("GLOSS_STATE", t.TempDir())
	first := u.serve()
	closed("at the first start", first)
	link, _ := u.run(exitDone, "token", "link")
	list, _ := u.run(exitDone, "token", "list", "--json")
	if status, _ := first.post("/api/folders", "{}"); status != 200 || link != first.url+"/#token="+first.token+"\n" || strings.Contains(list, first.token) {
		t.Errorf("the owner got %d, the link %q and the list %s", status, link, list)
	}
	if again := u.serve(); again.token != "" {
		t.Error("a later start wrote the link to its log")
	}
	u.run(exitDone, "token", "revoke", "owner")
	closed("with no token left", first)
	closed("after a restart", u.serve())
	t.Setenv("GLOSS_STATE", t.TempDir())
	closed("with another state", u.serve())
}

func TestWatchFollowsFilesAndNewFolders(t *testing.T) {
	u := withSamples(t)
	r := u.serve("--watch")
	await := func(word, name string) {
		t.Helper()
		for end := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
			var found engine.SearchResult
			status, hits := r.post("/api/search", `{"mode": "keyword", "query": "`+word+`"}`)
			if json.Unmarshal([]byte(hits), &found); status == 200 && (name == "" && len(found.Hits) == 0 || len(found.Hits) == 1 && filepath.Base(found.Hits[0].Path) == name) {
				return
			} else if time.Now().After(end) {
				t.Fatalf("%s is never in %q: %s", word, name, hits)
			}
		}
	}
	dir := u.folder(map[string]string{"a.md": "An aardvark."})
	u.run(exitDone, "add", dir)
	os.WriteFile(dir+"/a.md", []byte("A badger."), 0o600)
	await("badger", "a.md")
	os.MkdirAll(dir+"/new/deep", 0o700)
	os.WriteFile(dir+"/new/deep/b.md", []byte("A cheetah."), 0o600)
	await("cheetah", "b.md")
	os.Rename(dir+"/new", dir+"/old")
	os.Rename(dir+"/old/deep/b.md", dir+"/old/deep/c.md")
	await("cheetah", "c.md")
	os.Remove(dir + "/old/deep/c.md")
	await("cheetah", "")
}

func TestChatShowsTheRewrite(t *testing.T) {
	u := withSamples(t)
	u.stdin = "Where is Brightwater Engineering based?\r\n\n?\nWhen was it founded?"
	out, errOut := u.run(exitDone, "chat", "--effort", "fast")
	_, followUp, _ := strings.Cut(out, "Asked as: ")
	rewrite, _, _ := strings.Cut(followUp, "\n")
	u.wants(rewrite, "Brightwater")
	u.wants(out, "Ludlow")
	u.wants(errOut, "question is empty")
}

func TestMCPWithTheOfficialClient(t *testing.T) {
	u := withSamples(t)
	progress := make(chan string, 1000)
	connect := func(args ...string) func(tool string, fails bool, arguments map[string]any) string {
		stdin, w := io.Pipe()
		client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, n *sdk.ProgressNotificationClientRequest) { progress <- n.Params.Message },
		})
		session, err := client.Connect(t.Context(), &sdk.IOTransport{Reader: u.start(stdin, append([]string{"mcp"}, args...)...), Writer: w}, nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { session.Close() })
		return func(tool string, fails bool, arguments map[string]any) string {
			t.Helper()
			result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Meta: sdk.Meta{"progressToken": tool}, Name: tool, Arguments: arguments})
			if err != nil || result.IsError != fails {
				t.Fatalf("%s: %+v, %v", tool, result, err)
			}
			return result.Content[0].(*sdk.TextContent).Text
		}
	}
	question := map[string]any{"question": "Where is Brightwater Engineering based?"}
	call := connect("--in=" + samples + "/suppliers.md")
	u.wants(call("ask", false, question), "Ludlow", `"verdict":"supported"`)
	if len(progress) < 3 {
		t.Errorf("%d notifications of progress", len(progress))
	}
	u.wants(call("search", false, map[string]any{"query": "compost", "k": 1}), "Hereford")
	u.wants(call("verify", false, map[string]any{"text": "Brightwater Engineering is based in Ludlow."}), `"verdict":"supported"`)
	u.wants(call("read", false, map[string]any{"path": samples + "/suppliers.md"}), "Tern Seeds")
	u.wants(call("read", true, map[string]any{"path": samples + "/lease.txt"}), "not an indexed file")
	u.wants(connect("--budget=1ms")("ask", false, question), `"out_of_time":true`)
}
