package server

import (
	"os"
	"strings"
	"testing"
)

func TestEveryRouteNeedsATokenOnceOneExists(t *testing.T) {
	s := emptySite(t, Options{})
	limited := s.as("reader", false, s.dir+"/hr")
	for _, r := range routes {
		body := map[string]any{"POST": "{}"}[r.method]
		if s.send(401, r.path, body); r.who.needs != reader.needs {
			limited.send(403, r.path, body)
		}
	}
	s.as("editor", true, s.dir+"/hr").send(403, "/api/add", object{"paths": []string{s.dir + "/hr"}})
	s.send(200, "/", nil)
	limited.send(200, "/v1/models", nil)
	s.state.Revoke("reader")
	limited.send(401, "/v1/models", nil)
}

func TestNothingOfAnotherFolderShows(t *testing.T) {
	s := newSite(t, Options{})
	boss, hr := s.as("boss", true), s.as("hr", true, s.dir+"/hr")
	const earns, branch = "Who earns 90,000 pounds?", "Where does Brightwater Engineering have a branch?"
	fast := func(question string) object { return object{"question": question, "effort": "fast"} }
	tries := map[string][]any{
		"/api/ask":             {fast(earns), object{"question": branch}, fast("How many people earn a salary?"), fast("Summarise Salaries"), fast("leave office")},
		"/api/search":          {object{"query": earns, "mode": "keyword"}, object{"query": earns, "mode": "vector"}, object{"query": "leave office", "rerank": true}},
		"/api/verify":          {object{"text": "Somebody earns 90,000 pounds. Leave is booked through the office."}},
		"/api/status":          {nil},
		"/api/show":            {object{"path": s.dir + "/hr/copy.md"}},
		"/api/excerpt":         {object{"path": s.dir + "/hr/copy.md", "end": 5}},
		"/api/me":              {nil},
		"/api/reward":          {object{"question": earns, "golden_answers": []string{"a"}, "note": "b"}},
		"/retrieve":            {object{"queries": []string{earns}, "topk": 50}},
		"/v1/chat/completions": {object{"model": "gloss-fast", "messages": []object{{"role": "user", "content": earns}}}},
		"/v1/models":           {nil},
		"/v1/embeddings":       {object{"input": earns}},
		"/v1/rerank":           {object{"query": earns, "documents": []string{"a"}}},
	}
	boss.wants(boss.send(200, "/api/ask", fast(earns)), "Quillon") // and it is in the caches
	for _, r := range routes {
		if r.who.needs == reader.needs && tries[r.path] == nil {
			t.Errorf("%s is not tried", r.path)
		}
		for _, body := range tries[r.path] {
			req := hr.request(t.Context(), r.path, body)
			req.Header.Set("Accept", "text/event-stream")
			got := hr.do(200, req)
			for _, secret := range secrets {
				if strings.Contains(got, secret) {
					t.Errorf("%s %v shows %s: %s", r.path, body, secret, got)
				}
			}
		}
	}
	hr.wants(hr.send(200, "/api/status", nil), `"files":6`, `"documents":5`, `"roots":[]`)

	// A file of the other folder, one that is not indexed and one that does not exist all look alike.
	os.WriteFile(s.dir+"/hr/late.md", []byte("Zanzibar"), 0o600)
	os.Symlink(s.dir+"/hr2", s.dir+"/hr/link")
	for _, route := range []string{"/api/show", "/api/excerpt", "/api/search"} {
		refusals := map[string]bool{}
		for _, name := range []string{"/hr2/payroll.md", "/hr/../hr2/payroll.md", "/hr/link/payroll.md", "/hr2/payroll.pdf", "/hr2/none.md", "/hr/late.md"} {
			body := object{"path": s.dir + name}
			if route == "/api/search" {
				body = object{"query": earns, "scope": object{"in": []string{s.dir + name}}}
			}
			refusals[strings.ReplaceAll(hr.send(404, route, body), name, "")] = true
		}
		if len(refusals) != 1 {
			t.Errorf("%s tells them apart: %v", route, refusals)
		}
	}
	hr.send(403, "/api/remove", object{"paths": []string{s.dir + "/hr/link/payroll.md"}})
	hr.send(403, "/api/sync", "{}")
	hr.wants(hr.send(200, "/api/remove", object{"paths": []string{s.dir + "/hr/copy.md"}}), `"removed":1`)

	hr.ask(object{"question": based})
	audit, _ := os.ReadFile(s.state.Path("audit.jsonl"))
	entries := strings.Split(strings.TrimSpace(string(audit)), "\n")
	s.wants(entries[len(entries)-1], `"who":"hr"`, based, `"cited":["`+s.dir+"/hr/firms.md")
}

func TestScopesShareOnlyInstructions(t *testing.T) {
	s := newSite(t, Options{})
	read := func(c *site) (n int) {
		for _, stage := range c.ask(object{"question": based, "effort": "fast", "no_cache": true, "scope": object{"in": []string{s.dir + "/hr/firms.md"}}}).Cost.Stages {
			if stage.Name != "plan" {
				n += stage.Read
			}
		}
		return n
	}
	boss, hr := s.as("boss", true), s.as("hr", false, s.dir+"/hr")
	read(boss)
	if again, other := read(boss), read(hr); other < again+30 {
		t.Errorf("the same scope read %d tokens again, and another only %d", again, other)
	}
}
