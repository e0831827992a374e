package server

import (
	"net/http"
	"reflect"

	"github.com/gloss/gloss/cmd/gloss/internal/access"
)

// routes are all that need a token. openapi.json is made from them.
var routes = []route{
	post("/api/ask", reader, (*call).ask, "Answer a question").streaming(),
	post("/api/search", reader, (*call).search, "Find passages"),
	post("/api/verify", reader, (*call).verify, "Check each sentence of a draft").streaming(),
	post("/api/show", reader, (*call).show, "A document's text, as it was indexed"),
	post("/api/excerpt", reader, (*call).excerpt, "A quote in its surroundings, and pictures of its pages"),
	get("/api/status", reader, (*call).status, "What was read and what was not").with(statusParameters),
	get("/api/me", reader, (*call).me, "What this token may do"),
	get("/api/progress", overseer, (*call).progress, "What the index's writer is doing"),
	post("/api/add", owner, (*call).add, "Index files and folders of the server's machine"),
	post("/api/folders", owner, (*call).folders, "Complete the path of a folder"),
	post("/api/sync", writer, (*call).sync, "Follow edits, moves and deletions"),
	post("/api/remove", writer, (*call).remove, "Erase files or folders from the index"),
	post("/api/check", owner, (*call).check, "Verify or repair the index"),
	post("/api/corrections", writer, (*call).correct, "Save a question and its right answer for `gloss eval`"),
	post("/api/reward", reader, (*call).reward, "Score a trajectory with EviNote-RAG's reward").forTrainers(),
	post("/retrieve", reader, (*call).retrieve, "Search-R1's retrieval").forTrainers(),
	post("/v1/chat/completions", reader, (*call).chat, "OpenAI's chat, answered from the documents"),
	get("/v1/models", reader, (*call).models, "The names that chat and embeddings take"),
	post("/v1/embeddings", reader, (*call).embed, "OpenAI's embeddings"),
	post("/v1/rerank", reader, (*call).rerank, "Cohere's reranking, with annotations on request"),
	post("/v2/rerank", reader, (*call).rerank, "The same, where Cohere's newer clients call it"),
	get("/metrics", overseer, (*call).scrape, "Prometheus's text format"),
}

// A right is what a route asks of its caller.
type right struct {
	needs  string
	allows func(access.Caller) bool
}

var (
	reader   = right{"any token", func(access.Caller) bool { return true }}
	overseer = right{"a token that is not limited to folders", func(c access.Caller) bool { return !c.Limited() }}
	writer   = right{"a token that was made with --write", func(c access.Caller) bool { return c.Write }}
	owner    = right{"the owner's token, which is made with --write and without --in", access.Caller.Owner}
)

type route struct {
	method, path, summary string
	who                   right
	streams, tokenInURL   bool
	parameters            map[string]string // of its URL, with what each means
	in, out               reflect.Type      // in is nil without a body
	run                   func(*call) (any, error)
}

func (r route) streaming() route {
	r.streams = true
	return r
}

// forTrainers lets a route take its token in the URL, since Search-R1's trainer sends no header.
func (r route) forTrainers() route {
	r.tokenInURL = true
	return r.with(map[string]string{"token": "The token, for a client that cannot send a header."})
}

func (r route) with(parameters map[string]string) route {
	r.parameters = parameters
	return r
}

func get[Out any](path string, who right, run func(*call) (Out, error), summary string) route {
	return route{method: http.MethodGet, path: path, summary: summary, who: who, out: reflect.TypeFor[Out](), run: func(c *call) (any, error) { return run(c) }}
}

func post[In, Out any](path string, who right, run func(*call, In) (Out, error), summary string) route {
	return route{method: http.MethodPost, path: path, summary: summary, who: who, in: reflect.TypeFor[In](), out: reflect.TypeFor[Out](), run: func(c *call) (any, error) {
		var in In
		if err := c.decode(&in); err != nil {
			return nil, err
		}
		return run(c, in)
	}}
}
