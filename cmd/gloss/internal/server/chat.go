package server

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/text"
)

// efforts are the chat models. Any other name is "gloss", since many clients cannot be told one.
var efforts = map[string]string{"gloss": "", "gloss-fast": "fast", "gloss-deep": "deep"}

type chatRequest struct {
	Model         string    `json:"model"`
	Messages      []message `json:"messages" jsonschema:"required"`
	Stream        bool      `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Scope scope `json:"scope"`
}

type message struct {
	Role    string  `json:"role,omitempty"`
	Content content `json:"content,omitempty"`
}

// content is a string, or a list of parts of which the text is kept.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, (*string)(c)) == nil {
		return nil
	} else if json.Unmarshal(data, &parts) != nil {
		return errors.New("a message's content is neither a string nor a list of parts")
	}
	for _, part := range parts {
		*c += content(part.Text + "\n")
	}
	return nil
}

type choice struct {
	Index        int      `json:"index"`
	Message      *message `json:"message,omitempty"`
	Delta        *message `json:"delta,omitempty"`
	FinishReason *string  `json:"finish_reason"`
}

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
}

func usageOf(cost engine.Cost) *usage {
	var u usage
	for _, s := range cost.Stages {
		u.Prompt, u.Completion = u.Prompt+s.Read+s.Reused, u.Completion+s.Written
	}
	u.Total = u.Prompt + u.Completion
	return &u
}

type completion struct {
	ID      string   `json:"id"`
	Object  string   `json:"object"`
	Created int64    `json:"created"`
	Model   string   `json:"model"`
	Choices []choice `json:"choices"`
	Usage   *usage   `json:"usage,omitempty"`
	// These are Gloss's own. In a stream they come with the finish_reason.
	Verdict   engine.Verdict    `json:"verdict,omitempty"`
	Support   *float64          `json:"support,omitempty"`
	Rewrite   string            `json:"rewrite,omitempty"`
	Citations []engine.Citation `json:"citations,omitempty"`

	withUsage bool // when it is streamed
}

func (c *call) chat(in chatRequest) (*completion, error) {
	if _, ok := efforts[in.Model]; !ok {
		in.Model = "gloss"
	}
	req := askRequest{Effort: efforts[in.Model], Scope: in.Scope}
	for _, m := range in.Messages {
		if m.Role == "user" {
			req.Question = string(m.Content)
		} else if m.Role == "assistant" && req.Question != "" {
			answer, _, _ := strings.Cut(string(m.Content), "\n\n[1] ")
			req.History, req.Question = append(req.History, engine.Turn{Question: req.Question, Answer: answer}), ""
		}
	}
	if req.Question == "" {
		return nil, refuse(http.StatusBadRequest, "the messages must end with a user's question")
	} else if in.Stream {
		c.stream = &stream{w: c.w}
	}
	a, err := c.ask(req)
	if err != nil {
		return nil, err
	}
	return &completion{
		"chatcmpl-" + rand.Text(), "chat.completion", time.Now().Unix(), in.Model,
		[]choice{{Message: &message{"assistant", content(withSources(a.Answer))}, FinishReason: new("stop")}},
		usageOf(a.Cost), a.Verdict, a.Support, a.Rewrite, a.Citations, in.StreamOptions.IncludeUsage,
	}, nil
}

// chunks returns the completion as a stream has it. No word is sent before it is judged.
func (whole *completion) chunks() (chunks []completion) {
	chunk := func(choices ...choice) completion {
		return completion{ID: whole.ID, Object: "chat.completion.chunk", Created: whole.Created, Model: whole.Model, Choices: append([]choice{}, choices...)}
	}
	chunks = append(chunks, chunk(choice{Delta: &message{Role: "assistant"}}))
	for line := range strings.Lines(string(whole.Choices[0].Message.Content)) {
		chunks = append(chunks, chunk(choice{Delta: &message{Content: content(line)}}))
	}
	last := chunk(choice{Delta: &message{}, FinishReason: new("stop")})
	last.Verdict, last.Support, last.Rewrite, last.Citations = whole.Verdict, whole.Support, whole.Rewrite, whole.Citations
	if chunks = append(chunks, last); whole.withUsage {
		chunks = append(chunks, chunk())
		chunks[len(chunks)-1].Usage = whole.Usage
	}
	return chunks
}

// withSources returns an answer's text and its quotes, for clients that show only a message.
func withSources(a *engine.Answer) string {
	unchecked := " (unchecked)"
	if text.Chinese(a.Question) {
		unchecked = "（未经核对）"
	}
	s := a.Text
	if a.Verdict == engine.Unchecked && a.Answer != "" {
		s += unchecked
	}
	for i, c := range a.Citations {
		s += fmt.Sprintf("\n\n[%d] %s, %s\n> %s", i+1, strings.TrimSuffix(c.Path+" #"+c.ID, " #"), c.Place, strings.ReplaceAll(c.Quote, "\n", "\n> "))
	}
	return inert(s)
}

var (
	tagStart = regexp.MustCompile(`(\\*)(<[A-Za-z/!?])`)
	unlink   = strings.NewReplacer("![", `!\[`, "](", `]\(`, "]:", `]\:`)
)

// inert keeps a client that renders Markdown from making a tag, a picture or a link of a document's words.
func inert(s string) string { return unlink.Replace(tagStart.ReplaceAllString(s, `$1$1\$2`)) }
