package server

import (
	"os"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine"
)

func TestEveryRouteNeedsAToken(t *testing.T) {
	s := emptySite(t, Options{})
	limited, stranger := s.as("reader", false, s.dir+"/hr"), *s
	stranger.token = ""
	for _, r := range routes {
		body := map[string]any{"POST": "{}"}[r.method]
		if r.path != "/retrieve" && r.path != "/api/reward" {
			stranger.send(401, r.path+"?token="+s.token, body)
		}
		stranger.send(401, r.path+"?token=", body)
		if stranger.send(401, r.path, body); r.who.needs != reader.needs {
			limited.send(403, r.path, body)
		}
	}
	s.as("editor", true, s.dir+"/hr").send(403, "/api/add", object{"paths": []string{s.dir + "/hr"}})
	stranger.send(200, "/", nil)
	limited.send(200, "/v1/models", nil)
	s.keys.Revoke("reader")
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
		"/v2/rerank":           {object{"query": earns, "documents": []string{"a"}}},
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
	audit, _ := os.ReadFile(s.keys.Path("audit.jsonl"))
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

// stored returns every file of the site's state, and the server's log.
func (s *site) stored() (all string) {
	entries, _ := os.ReadDir(string(s.keys.Folder))
	for _, e := range entries {
		data, _ := s.keys.Read(e.Name())
		all += string(data)
	}
	return all
}

func TestATrainersTokenInItsURLIsInNoLog(t *testing.T) {
	s := newSite(t, Options{})
	token, trainer := s.as("trainer", false).token, *s
	trainer.token = ""
	s.wants(trainer.send(200, "/retrieve?token="+token, `{"queries": ["sleeping otters"]}`), "Otters hold hands")
	trainer.send(200, "/api/reward?token="+token, object{"question": based, "golden_answers": []string{"Ludlow"}, "answer": "Ludlow"})
	trainer.send(400, "/retrieve?token="+token, "{")
	if all := s.stored() + s.send(200, "/metrics", nil); !strings.Contains(all, `"who":"trainer"`) || strings.Contains(all, token) {
		t.Errorf("the logs hold %s", all)
	}
}

func TestRemoveErasesQuestionsCorrectionsAndAnswers(t *testing.T) {
	s := newSite(t, Options{})
	const earns = "Who gets the most each year?"
	in := func(name string) object { return object{"in": []string{s.dir + name}} }
	s.ask(object{"question": earns, "effort": "fast", "scope": in("/hr2/payroll.md")})
	s.send(200, "/api/search", object{"query": earns, "scope": in("/hr2/payroll.md")})
	s.send(200, "/api/search", object{"query": "otters near Zanzibar", "scope": in("/hr/corpus.jsonl")})
	s.send(200, "/api/show", object{"path": s.dir + "/hr2/payroll.md"})
	s.send(200, "/api/corrections", object{"question": earns, "right": "The boss"})
	s.send(200, "/api/corrections", object{"question": "Who is never asked about?", "right": "Quillon"})
	s.send(200, "/api/corrections", object{"question": based, "right": "Ludlow", "wrong": "It has a branch in Zanzibar."})
	s.wants(s.stored(), append(secrets, earns)...)
	late := &call{Server: s.Server, ctx: t.Context(), admitted: true} // one that ends after the removal
	late.asked("Does Quillon earn much?")
	late.cited(engine.Source{Path: s.dir + "/hr2/payroll.md"})

	s.send(200, "/api/remove", object{"paths": []string{s.dir + "/hr2"}})
	late.record()
	all := s.stored()
	for _, secret := range append(secrets, earns, "The boss") {
		if strings.Contains(all, secret) {
			t.Errorf("%s stays in %s", secret, all)
		}
	}
	s.wants(all, "otters near …", `"golden_answers":["Ludlow"]`, `"erased":true`)
	if n := s.answers.answers.Len(); n > 0 {
		t.Errorf("%d answers stay in the cache", n)
	}
}
