package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/realtest"
)

var sampleQuestions = []string{
	"Who services the pump that waters the north greenhouse?", "How much notice is needed to end the lease?",
	"Which company insures the delivery van?", "How tight should the bolts on the pump's cover be?",
}

func resident(t *testing.T) (pages float64) {
	debug.FreeOSMemory()
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Skip("memory is read from /proc")
	}
	fmt.Sscan(string(statm), new(int), &pages)
	return pages
}

func TestLongLoadWhileFilesChange(t *testing.T) {
	realtest.NeedLong(t)
	u := withSamples(t)
	dir := u.folder(map[string]string{"0.md": "The log is empty."})
	u.run(exitDone, "add", dir)
	r := u.serve("--watch")
	mix := []struct{ path, body string }{
		{"/api/ask", `{"question": %q, "no_cache": true}`},
		{"/api/search", `{"query": %q, "rerank": true}`},
		{"/v1/embeddings", `{"input": %q}`},
		{"/retrieve", `{"queries": [%q]}`},
		{"/v1/chat/completions", `{"model": "gloss-fast", "stream": true, "messages": [{"role": "user", "content": %q}]}`},
		{"/api/verify", `{"text": %q}`},
		{"/v1/rerank", `{"query": %q, "documents": ["A pump.", "A lease."]}`},
	}
	hundred := func(from int64) float64 {
		var sent atomic.Int64
		var clients sync.WaitGroup
		for range 8 {
			clients.Go(func() {
				for n := from + sent.Add(1); n <= from+100; n = from + sent.Add(1) {
					if name := fmt.Sprintf("%s/%d.md", dir, 1+n%5); n%9 == 0 {
						os.Remove(name)
					} else if n%3 == 0 {
						os.WriteFile(name, fmt.Appendf(nil, "The pump was checked on day %d.", n), 0o600)
					}
					m := mix[n%int64(len(mix))]
					body := fmt.Sprintf(m.body, sampleQuestions[n%4])
					status, reply := r.post(m.path, body)
					for ; status == 429; status, reply = r.post(m.path, body) {
						time.Sleep(time.Second)
					}
					if status != 200 || strings.Contains(reply, `"error":`) {
						t.Errorf("%s: %d %s", m.path, status, reply)
					}
				}
			})
		}
		clients.Wait()
		return resident(t)
	}
	first, second := hundred(0), hundred(100)
	if t.Logf("resident memory grew by %.1f%% over the second hundred", 100*(second/first-1)); second > 1.1*first {
		t.Error("that is over 10%")
	}
}

// BenchmarkServer reports, with the default models loaded, the seconds until a question's first
// passages, and the time of four questions at once over that of one after another.
func BenchmarkServer(b *testing.B) {
	realtest.NeedLong(b)
	u := newUser(b)
	u.run(exitDone, "add", samples)
	r := u.serve("--profile", "default")
	// Each round has a scope of its own, and so reuses nothing of another's but instructions.
	scope := []string{samples}
	round := func(together bool) (verdicts [4]engine.Verdict, seconds float64) {
		scope = append(scope, samples)
		var askers sync.WaitGroup
		started := time.Now()
		for i, question := range sampleQuestions {
			askers.Go(func() {
				body, _ := json.Marshal(map[string]any{"question": question, "scope": map[string]any{"in": scope}})
				_, reply := r.post("/api/ask", string(body))
				var a engine.Answer
				json.Unmarshal([]byte(reply), &a)
				verdicts[i] = cmp.Or(a.Verdict, engine.Verdict(reply))
			})
			if !together {
				askers.Wait()
			}
		}
		askers.Wait()
		return verdicts, time.Since(started).Seconds()
	}
	round(true)
	var inTurn, atOnce float64
	for b.Loop() {
		alone, serial := round(false)
		together, parallel := round(true)
		if inTurn, atOnce = inTurn+serial, atOnce+parallel; alone != together {
			b.Errorf("verdicts alone %v, and together %v", alone, together)
		}
	}
	b.ReportMetric(atOnce/inTurn, "at-once/in-turn")
	b.ReportMetric(inTurn/float64(b.N), "s-in-turn")
	b.ReportMetric(r.firstPassages(b, `{"question": "Who delivers the compost?"}`).Seconds(), "s-to-passages")
	const followUp = `{"question": %q, "history": [{"question": %q, "answer": %q}]}`
	r.firstPassages(b, fmt.Sprintf(followUp, "Who pays it?", "What is the rent?", "The rent is £9,000."))
	b.ReportMetric(r.firstPassages(b, fmt.Sprintf(followUp, "Where are they based?", "Who services the pump?", "Brightwater Engineering does.")).Seconds(), "s-to-follow-up-passages")
}

func (r remote) firstPassages(b *testing.B, body string) time.Duration {
	req, _ := http.NewRequest("POST", r.url+"/api/ask", strings.NewReader(body))
	req.Header.Set("Accept", "text/event-stream")
	started := time.Now()
	response, err := r.Do(req)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if strings.Contains(lines.Text(), `"passages":[{`) {
			return time.Since(started)
		}
	}
	b.Fatal("no passage came")
	return 0
}

// BenchmarkStatusAtOnce reports how much more memory a server takes at its peak for 48 requests
// at once than for one, on 20,000 files. Each asks for the largest page.
func BenchmarkStatusAtOnce(b *testing.B) {
	u := newUser(b)
	dir := b.TempDir()
	for i := range 20_000 {
		u.must(os.WriteFile(fmt.Sprintf("%s/minutes of meeting %d.txt", dir, i), nil, 0o600))
	}
	u.run(exitDone, "add", dir)
	r := u.serve()
	peak := func(clients int) (megabytes float64) {
		debug.FreeOSMemory()
		if os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) != nil {
			b.Skip("the peak of memory is read from /proc")
		}
		var all sync.WaitGroup
		for range clients {
			all.Go(func() {
				req, _ := http.NewRequest("GET", r.url+"/api/status?limit=10000", nil)
				req.Header.Set("Authorization", "Bearer "+r.token)
				response, err := r.Do(req)
				if err != nil || response.StatusCode != http.StatusOK {
					b.Error(response, err)
					return
				}
				io.Copy(io.Discard, response.Body)
				response.Body.Close()
			})
		}
		all.Wait()
		status, _ := os.ReadFile("/proc/self/status")
		_, rest, _ := strings.Cut(string(status), "VmHWM:")
		fmt.Sscan(rest, &megabytes)
		return megabytes / 1000
	}
	for b.Loop() {
		one := peak(1)
		b.ReportMetric(one, "MB-for-one")
		b.ReportMetric(peak(48)-one, "MB-more-for-48")
	}
}
