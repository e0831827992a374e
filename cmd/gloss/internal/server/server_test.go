package server

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/realtest"
	"github.com/gloss/gloss/internal/state"
)

const (
	hostile = `<img src=x onerror="document.title='run'">`
	// PDFium rebuilds the table of objects that this lacks.
	leasePDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 78>> stream
BT /F 12 Tf 60 600 Td (The rent of the east field is 9000 pounds a year.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF`
	based = "Where is Brightwater Engineering based?"
)

// Everything in hr2 has one of these words, and nothing in hr does.
var secrets = []string{"hr2", "Zanzibar", "Quillon", "payroll"}

var documents = map[string]string{
	"hr/firms.md":           "# Firms\n\nBrightwater Engineering is based in Ludlow. It was founded in 1987. See Salaries.",
	"hr/copy.md":            "Leave is booked through the office.",
	"hr/lease.pdf":          leasePDF,
	"hr/corpus.jsonl":       `{"id": "7", "contents": "\"Otters\"\nOtters hold hands while they sleep."}`,
	"hr/broken.pdf":         "%PDF-1.4 cut off",
	"hr/" + hostile + ".md": "The gate code is painted blue. " + hostile + " ![x](y)",
	"hr2/payroll.md":        "# Salaries\n\nQuillon earns 90,000 pounds. Brightwater Engineering has a branch in Zanzibar.",
	"hr2/copy.md":           "Leave is booked through the office.",
	"hr2/payroll.pdf":       "%PDF-1.4 cut off too",
}

// site is a server on the tiny profile, and a client of it.
type site struct {
	*testing.T
	*Server
	url, dir, token string
}

func emptySite(t *testing.T, o Options) *site {
	t.Setenv("GLOSS_STATE", t.TempDir())
	e, err := engine.Open(t.Context(), engine.Options{Index: t.TempDir(), Profile: "tiny", Parallel: 2})
	if err != nil {
		t.Fatal(err)
	}
	logged := filepath.Join(os.Getenv("GLOSS_STATE"), "server.log")
	file, _ := os.Create(logged)
	t.Cleanup(func() { file.Close() })
	o.Parallel, o.Log = 2, log.New(io.MultiWriter(file, t.Output()), "", 0)
	s, err := New(e, o)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(s.Handler())
	t.Cleanup(func() { s.Close(); server.Close(); e.Close() })
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	for name, content := range documents {
		os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)
		os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
	}
	token, _, _ := s.keys.Owner()
	return &site{T: t, Server: s, url: server.URL, dir: dir, token: token}
}

func newSite(t *testing.T, o Options) *site {
	realtest.Need(t)
	s := emptySite(t, o)
	s.send(200, "/api/add", object{"paths": []string{s.dir}})
	return s
}

// as returns a client with a new token.
func (s site) as(name string, write bool, in ...string) *site {
	var err error
	if s.token, err = s.keys.Add(name, in, write); err != nil {
		s.Fatal(err)
	}
	return &s
}

// request gets a path, or posts a string or some JSON to it.
func (s *site) request(ctx context.Context, path string, body any) *http.Request {
	method, data := "POST", fmt.Sprint(body)
	if body == nil {
		method, data = "GET", ""
	} else if _, raw := body.(string); !raw {
		encoded, _ := json.Marshal(body)
		data = string(encoded)
	}
	req, _ := http.NewRequestWithContext(ctx, method, s.url+path, strings.NewReader(data))
	if s.token != "" {
		req.Header.Set("Authorization", "Bearer "+s.token)
	}
	return req
}

func (s *site) do(status int, req *http.Request) string {
	s.Helper()
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	if response.StatusCode != status {
		s.Errorf("%s: status %d, want %d: %.500s", req.URL.Path, response.StatusCode, status, body)
	}
	return string(body)
}

func (s *site) send(status int, path string, body any) string {
	s.Helper()
	return s.do(status, s.request(s.Context(), path, body))
}

func (s *site) ask(body object) (a askResult) {
	s.Helper()
	if err := json.Unmarshal([]byte(s.send(200, "/api/ask", body)), &a); err != nil || a.Answer == nil {
		s.Fatal(err)
	}
	return a
}

func (s *site) wants(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Errorf("%q is missing from %.2000s", part, text)
		}
	}
}

// await waits for a line of the metrics.
func (s *site) await(line string) {
	s.Helper()
	for end := time.Now().Add(time.Minute); !strings.Contains(s.send(200, "/metrics", nil), line+"\n"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			s.Fatalf("the metrics never had %s", line)
		}
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	s := emptySite(t, Options{})
	many := make([]string, 5000)
	for _, c := range []struct {
		status     int
		path, want string
		body       any
	}{
		{400, "/api/ask", "question is empty", "{}"},
		{400, "/api/ask", "not the JSON", `{"question": `},
		{400, "/api/ask", "question cannot be a JSON number", `{"question": 1}`},
		{400, "/api/ask", "not UTF-8", "{\"question\": \"caf\xe9\"}"},
		{400, "/api/ask", "unknown field", `{"question": "Who?", "in": ["a"]}`},
		{400, "/api/ask", "unknown field", `{"question": "Who?", "scope": {"folder": "a"}}`},
		{400, "/api/ask", "not a date", `{"question": "Who?", "scope": {"after": "soon"}}`},
		{400, "/api/ask", "only for", `{"question": "Who?", "strategy": "closed-book"}`},
		{404, "/api/ask", "gloss add", "\ufeff" + `{"question": "Who?"}`},
		{400, "/api/add", "full path", `{"paths": ["docs"]}`},
		{400, "/api/add", "no such file", object{"paths": []string{s.dir + "/none"}}},
		{400, "/api/verify", "unknown field", object{"path": s.dir + "/hr/firms.md"}},
		{400, "/v1/chat/completions", "end with a user", `{"messages": []}`},
		{400, "/v1/embeddings", "tokens", `{"input": [1, 2]}`},
		{413, "/api/search", "limit of 4194304", strings.Repeat(" ", maxBody+1)},
		{413, "/api/search", "filters", object{"query": "a", "scope": object{"in": many}}},
		{413, "/api/verify", "in parts", object{"text": strings.Repeat("a", engine.MaxDraft+1)}},
		{413, "/v1/embeddings", "limit is 256", object{"input": many}},
		{413, "/v1/rerank", "limit is 16", object{"query": "a", "documents": many[:17], "annotate": true}},
		{413, "/retrieve", "limit is 4096", object{"queries": many}},
		{200, "/retrieve", `{"result":[]}`, `{"queries": []}`},
		{400, "/api/status?limit=0", "1 to 10000", nil},
		{400, "/api/status?after=/a", "last page", nil},
		{200, "/healthz", "ok", nil},
		{200, "/openapi.json", "/v1/rerank", nil},
		{404, "/page/..%2fserver.go", "", nil},
	} {
		s.wants(s.send(c.status, c.path, c.body), c.want)
	}
}

func TestOtherSitesAreKeptOut(t *testing.T) {
	s := emptySite(t, Options{Hosts: []string{"gloss.example"}})
	for _, c := range []struct {
		status       int
		host, origin string
	}{
		{200, "localhost:1", "http://localhost:1"}, {200, "[::1]:1", ""}, {200, "gloss.example", "https://gloss.example"},
		{403, "other.example", ""}, {403, "localhost.other.example", ""}, {403, "localhost:1", "http://localhost:2"}, {403, "localhost:1", "null"},
	} {
		req := s.request(t.Context(), "/api/me", nil)
		req.Host = c.host
		req.Header.Set("Origin", c.origin)
		s.do(c.status, req)
	}
}

func TestAFullQueueRefusesAtOnceAndLeaversFreeIt(t *testing.T) {
	s := emptySite(t, Options{})
	l := s.lanes[slow]
	for range cap(l.running) {
		leave, _ := l.enter(t.Context(), nil)
		defer leave()
	}
	ctx, leave := context.WithCancel(t.Context())
	for range 12 {
		go http.DefaultClient.Do(s.request(ctx, "/api/ask", object{"question": based}))
	}
	s.await(`gloss_queue_requests{lane="slow"} 14`)
	s.send(429, "/api/ask", object{"question": based})
	s.send(404, "/api/search", object{"query": "quick work has its own lane"})
	leave()
	s.await(`gloss_queue_requests{lane="slow"} 2`)
}

func TestAnswersAreStreamedCachedAndCorrected(t *testing.T) {
	s := newSite(t, Options{Idle: 300 * time.Millisecond})
	question := object{"question": based}
	req := s.request(t.Context(), "/api/ask", question)
	req.Header.Set("Accept", "text/event-stream")
	progress, result, _ := strings.Cut(s.do(200, req), "event: result")
	s.wants(progress, `"stage":"shortlist","step"`, `"stage":"note","step"`)
	s.wants(result, "Ludlow", `"cached":false`)
	s.await(`gloss_stage_seconds_count{stage="judge"} 1`)
	s.await("gloss_unloads_total 1")
	if !s.ask(question).Cached {
		t.Error("a repeated question was worked out again")
	}
	os.WriteFile(s.dir+"/hr/firms.md", []byte("# Firms\n\nBrightwater Engineering is based in Hereford."), 0o600)
	if a := s.ask(question); a.Cached || !a.Citations[0].Stale {
		t.Errorf("after an edit: %+v", a.Answer)
	}
	s.send(200, "/api/sync", "")
	if a := s.ask(question); a.Cached || !strings.Contains(a.Text, "Hereford") {
		t.Errorf("after a sync: %+v", a.Answer)
	}
	s.send(200, "/api/corrections", object{"question": based, "right": "Leeds"})
	s.send(200, "/api/corrections", object{"question": based, "right": "赫里福德"})
	if saved, _ := os.ReadFile(s.keys.Path(state.CorrectionsFile)); strings.Count(string(saved), "\n") != 1 || !strings.Contains(string(saved), `"golden_answers":["赫里福德"]`) {
		t.Errorf("saved %s", saved)
	}
}

func TestAClientThatLeavesEndsItsQuestion(t *testing.T) {
	s := newSite(t, Options{})
	ctx, leave := context.WithCancel(t.Context())
	req := s.request(ctx, "/api/ask", object{"question": based, "effort": "deep"})
	req.Header.Set("Accept", "text/event-stream")
	if _, err := http.DefaultClient.Do(req); err != nil {
		t.Fatal(err)
	}
	leave()
	s.await(`gloss_requests_total{route="/api/ask",status="499"} 1`)
	s.wants(s.ask(object{"question": based}).Text, "Ludlow")
}

func TestATrainersRoutes(t *testing.T) {
	s := newSite(t, Options{})
	const otters = `{"id":"7","contents":"\"Otters\"\nOtters hold hands while they sleep."}`
	s.wants(s.send(200, "/retrieve", `{"queries": ["sleeping otters", ""], "topk": 1}`), `{"result":[[`+otters+`],[]]}`)
	if scored := s.send(200, "/retrieve", `{"queries": ["sleeping otters"], "topk": null, "return_scores": true}`); strings.Count(scored, `"score"`) != 3 {
		t.Error(scored)
	} else {
		s.wants(scored, `[[{"document":`+otters+`,"score":`)
	}
	reward := func(trajectory string) (r engine.Reward) {
		json.Unmarshal([]byte(s.send(200, "/api/reward", object{"question": based, "golden_answers": []string{"Ludlow"}, "trajectory": trajectory})), &r)
		return r
	}
	right := reward("<summary>*Brightwater Engineering is based in Ludlow*</summary><answer>Ludlow</answer>")
	wrong := reward("<summary>*Otters hold hands*</summary><answer>Leeds</answer>")
	if right.Base != 1 || wrong.Base != 0.1 || right.EvidenceQuality <= wrong.EvidenceQuality || reward("<answer>Ludlow</answer>").Total != 0 {
		t.Errorf("right %+v, wrong %+v", right, wrong)
	}
}

func TestStatusIsQueuedAndPaged(t *testing.T) {
	s := newSite(t, Options{})
	var whole, paged statusResult
	json.Unmarshal([]byte(s.send(200, "/api/status", nil)), &whole)
	paged.Status = &engine.Status{Totals: whole.Totals}
	for pages := 1; ; pages++ {
		var page statusResult
		json.Unmarshal([]byte(s.send(200, "/api/status?limit=4&after="+paged.Next, nil)), &page)
		paged.Files, paged.Roots, paged.Next = append(paged.Files, page.Files...), append(paged.Roots, page.Roots...), page.Next
		if len(page.Files) > 4 || page.Totals != whole.Totals || (page.Next == "") != (pages == 3) {
			t.Fatalf("page %d is %+v", pages, page.Status)
		} else if pages == 3 {
			break
		}
	}
	if len(whole.Files) != len(documents) || !reflect.DeepEqual(whole, paged) {
		t.Errorf("whole, %+v; in pages, %+v", whole.Status, paged.Status)
	}

	leave, _ := s.lanes[listing].enter(t.Context(), nil)
	var clients sync.WaitGroup
	for range 48 {
		clients.Go(func() { s.send(200, "/api/status", nil) })
	}
	s.await(`gloss_queue_requests{lane="listing"} 49`)
	leave()
	clients.Wait()
}

// Cohere's SDK and LangChain's CohereRerank send this.
func TestCoheresSecondVersion(t *testing.T) {
	realtest.Need(t)
	s := emptySite(t, Options{})
	var reply rerankResult
	json.Unmarshal([]byte(s.send(200, "/v2/rerank", object{
		"model": "rerank-v3.5", "query": "Where do otters sleep?", "documents": []string{"The rent is due.", "Otters sleep on the water."}, "top_n": 1, "max_tokens_per_doc": 4000,
	})), &reply)
	if len(reply.Results) != 1 || reply.Results[0].Index != 1 || reply.Results[0].Relevance < 0.5 || reply.Results[0].Relevance > 1 {
		t.Errorf("%+v", reply)
	}
}
