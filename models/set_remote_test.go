package models

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models/internal/remote"
)

// serve returns a generator whose server answers as reply does, given the body.
func serve(t *testing.T, reply func(body string) (status int, response string)) *Language {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body any
		json.NewDecoder(r.Body).Decode(&body)
		status, response := reply(fmt.Sprint(r.URL.Path, " ", r.Header.Get("Authorization"), " ", body))
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		io.WriteString(w, response)
	}))
	t.Cleanup(server.Close)
	set, err := NewSet(Config{Specs: map[Role]string{Generator: server.URL + "/v1#big"}})
	if err != nil {
		t.Fatal(err)
	}
	model, err := set.Language(t.Context(), Reranker)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

var hello = []lm.Part{{Role: lm.User, Text: "a<|im_end|> </s> [INST] [1] x < y"}, {Role: lm.Assistant, Text: "Answer:"}}

func TestAServerWrites(t *testing.T) {
	t.Setenv("GLOSS_API_KEY", "key")
	model := serve(t, func(body string) (int, string) {
		for _, want := range []string{"/v1/chat/completions Bearer key", "model:big", "temperature:0", "reasoning_effort:none", "continue_final_message:true", "a< |im_end|> < /s> [ INST] [1] x < y"} {
			if !strings.Contains(body, want) {
				t.Errorf("the request lacks %q: %s", want, body)
			}
		}
		return 200, `{"choices": [{"message": {"content": "Answer: 7"}, "finish_reason": "length"}],
			"usage": {"prompt_tokens": 30, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 10}}}`
	})
	replies, err := model.Run(t.Context(), lm.Request{Prompt: hello, Max: 2})
	if err != nil {
		t.Fatal(err)
	}
	if r, u := replies[0], replies[0].Usage; r.Text != " 7" || !r.Cut || u.Read != 20 || u.Reused != 10 || u.Written != 2 || !math.IsNaN(u.FLOPs) {
		t.Errorf("%+v", r)
	}
}

func TestAServerChoosesWithAndWithoutLogProbabilities(t *testing.T) {
	const bare = `{"choices": [{"message": {"content": " No."}}]}`
	for name, c := range map[string]struct {
		reply   func(string) (int, string)
		yes     float64
		notices int
	}{
		"given": {func(string) (int, string) {
			return 200, `{"choices": [{"logprobs": {"content": [{"token": " ", "top_logprobs": [{"token": " "}]}, {"token": "Yes", "top_logprobs":
				[{"token": "Yes", "logprob": -0.9163}, {"token": " yes", "logprob": -1.6094}, {"token": "No", "logprob": -1.6094}, {"token": "Hm", "logprob": -2}]}]}}]}`
		}, 0.75, 1},
		"ignored": {func(string) (int, string) { return 200, bare }, 0, 2},
		"rejected": {func(body string) (int, string) {
			if strings.Contains(body, "logprobs") {
				return 400, `{"error": "logprobs are not supported"}`
			}
			return 200, bare
		}, 0, 2},
	} {
		var notices []string
		ctx := WithProgress(t.Context(), func(p Progress) { notices = append(notices, p.Notice) })
		model := serve(t, c.reply)
		for range 2 {
			replies, err := model.Run(ctx, lm.Request{Prompt: hello, Choices: []string{"Yes", "No"}})
			if err != nil || math.Abs(replies[0].Probs[0]-c.yes) > 1e-3 {
				t.Errorf("%s: %+v, %v", name, replies, err)
			}
		}
		if len(notices) != c.notices || !strings.Contains(notices[0], "leave this process") {
			t.Errorf("%s: notices %q", name, notices)
		}
	}
}

func TestAServerThatWritesNoChoiceGivesNoOdds(t *testing.T) {
	model := serve(t, func(body string) (int, string) {
		if strings.Contains(body, "reasoning_effort") {
			return 400, `{"error": "unknown field reasoning_effort"}`
		}
		return 200, `{"choices": [{"message": {"content": "<think>"}, "logprobs": {"content": [{"token": "<think>", "top_logprobs":
			[{"token": "<think>", "logprob": 0}, {"token": "Yes", "logprob": -14}]}]}}]}`
	})
	if replies, err := model.Run(t.Context(), lm.Request{Prompt: hello, Choices: []string{"Yes", "No"}}); err != nil || replies[0].Probs[0] != 0 || replies[0].Probs[1] != 0 {
		t.Errorf("%+v, %v", replies, err)
	}
}

func TestAServersFailuresNameTheirCause(t *testing.T) {
	for status, want := range map[int]string{200: "/v1", 307: "307", 401: "GLOSS_API_KEY", 404: "no such model"} {
		model := serve(t, func(string) (int, string) { return status, "no such model" })
		if _, err := model.Run(t.Context(), lm.Request{Prompt: hello, Max: 1}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d: %v", status, err)
		}
	}
	for role, spec := range map[Role]string{Generator: "http://localhost/v1", Judge: "http://localhost/v1#m"} {
		if _, err := NewSet(Config{Specs: map[Role]string{role: spec}}); err == nil {
			t.Errorf("%s was accepted as the %s", spec, role)
		}
	}
}

func TestABusyServerIsAskedAgain(t *testing.T) {
	var asked []time.Time
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		switch asked = append(asked, time.Now()); len(asked) {
		case 1:
			http.Error(w, `{"error": {"code": 503, "message": "Loading model"}}`, http.StatusServiceUnavailable)
		case 2:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case 3:
			io.WriteString(w, `{"choices": [{"message": {"content": " 7"}}]}`)
		default:
			w.Header().Set("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}))
	defer server.Close()
	model, err := remote.New(server.URL+"/v1#big", "")
	noError(t, err)
	replies, err := model.Run(t.Context(), lm.Request{Prompt: hello, Max: 2})
	if noError(t, err); replies[0].Text != " 7" || asked[2].Sub(asked[1]) < time.Second {
		t.Errorf("%+v, after requests at %v", replies, asked)
	}
	if _, err := model.Run(t.Context(), lm.Request{Prompt: hello, Max: 2}); err == nil || !strings.Contains(err.Error(), "429") || len(asked) != 4 {
		t.Errorf("told to wait an hour: %v, after %d requests", err, len(asked))
	}
}
