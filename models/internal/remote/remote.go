// Package remote makes an OpenAI-compatible chat server an lm.Model.
//
// The server must carry on from an assistant's turn that is left open, as vLLM,
// llama-server and Ollama do.
package remote

import (
	"context"
	"errors"
	"math"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/gloss/gloss/internal/lm"
)

const (
	// contextSize is assumed, since the API does not tell. It is Ollama's default,
	// past which that server cuts a prompt without a word.
	contextSize = 4096
	inFlight    = 16
	leastShare  = 0.05 // of the probability, that the choices must have between them
)

// Model is safe for concurrent use.
type Model struct {
	Name string
	// Server is the base URL, without any password.
	Server   string
	endpoint string
	key      string
}

// Is reports whether a model's spec is a URL.
func Is(spec string) bool {
	return strings.HasPrefix(spec, "http://") || strings.HasPrefix(spec, "https://")
}

// New reads a spec such as http://HOST/v1#MODEL. It sends nothing. key, if not
// empty, is the bearer token.
func New(spec, key string) (*Model, error) {
	u, err := url.Parse(spec)
	if err != nil || u.Host == "" || u.Fragment == "" {
		return nil, errors.New("name a server's model as http://HOST/v1#MODEL")
	}
	m := &Model{Name: u.Fragment, key: key}
	u.Fragment = ""
	m.endpoint = u.JoinPath("chat", "completions").String()
	u.User, u.RawQuery = nil, ""
	m.Server = u.String()
	return m, nil
}

// Run implements lm.Model. The requests go out side by side, for the server to batch.
func (m *Model) Run(ctx context.Context, requests ...lm.Request) ([]lm.Reply, error) {
	replies := make([]lm.Reply, len(requests))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(inFlight)
	for i, r := range requests {
		group.Go(func() (err error) {
			replies[i], err = m.run(ctx, r)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return replies, nil
}

func (m *Model) run(ctx context.Context, r lm.Request) (lm.Reply, error) {
	if room, _ := m.Room(r.Prompt); room < r.Max {
		return lm.Reply{}, lm.ErrTooLong
	}
	request := chatRequest{Model: m.Name, MaxTokens: r.Max, Stop: r.Stop, Temperature: r.Temperature, Seed: r.Seed, LogProbs: true, Reasoning: "none", TemplateArgs: map[string]bool{"enable_thinking": false}}
	for _, part := range r.Prompt {
		request.Messages = append(request.Messages, message{string(part.Role), neutralise(part.Text, r.Tagged)})
	}
	open := ""
	if last := request.Messages[len(request.Messages)-1]; last.Role == string(lm.Assistant) {
		open, request.Continue, request.NewTurn = last.Content, true, new(false)
	}
	if len(r.Choices) > 0 {
		// A space may come before the choice.
		request.MaxTokens, request.TopLogProbs = 2, 20
	}
	response, err := m.post(ctx, request)
	if err != nil {
		return lm.Reply{}, err
	}
	choice, usage := response.Choices[0], response.Usage
	reply := lm.Reply{
		Text: strings.TrimPrefix(choice.Message.Content, open), // some servers repeat the open turn
		Cut:  choice.FinishReason == "length",
		Usage: lm.Usage{
			Read: usage.Prompt - usage.Details.Cached, Reused: usage.Details.Cached, Written: usage.Completion, FLOPs: math.NaN(),
		},
	}
	if len(r.Choices) > 0 {
		reply.Probs, reply.Estimated = odds(r.Choices, reply.Text, choice.LogProbs.Content)
		reply.Text, reply.Cut = "", false
		return reply, nil
	}
	for _, at := range choice.LogProbs.Content {
		reply.LogProbs = append(reply.LogProbs, at.LogProb)
	}
	return reply, nil
}

// odds returns the probabilities of choices of one token each. Without
// log-probabilities the choice that was written gets all, and if none was
// written they are all 0.
func odds(choices []string, written string, positions []position) (probs []float64, estimated bool) {
	probs = make([]float64, len(choices))
	total := 0.0
	add := func(token string, p float64) {
		for i, choice := range choices {
			if strings.EqualFold(strings.Trim(token, " \n*.,:"), strings.TrimSpace(choice)) {
				probs[i], total = probs[i]+p, total+p
			}
		}
	}
	for _, at := range positions {
		if strings.TrimSpace(at.Token) != "" {
			for _, candidate := range at.Top {
				add(candidate.Token, math.Exp(candidate.LogProb))
			}
			break
		}
	}
	// What is left in the tail, while the model writes something else, is no verdict.
	if total < leastShare {
		clear(probs)
		total = 0
		first, _, _ := strings.Cut(strings.TrimSpace(written), " ")
		add(first, 1)
	}
	for i := range probs {
		probs[i] /= max(total, leastShare)
	}
	return probs, len(positions) == 0 || len(positions[0].Top) == 0
}

// Room implements lm.Model, with a count of tokens that errs on the high side.
func (m *Model) Room(prompt []lm.Part) (int, error) {
	tokens := 0
	for _, part := range prompt {
		runes := utf8.RuneCountInString(part.Text)
		tokens += 8 + runes/3 + (len(part.Text)-runes)/2
	}
	return contextSize - tokens, nil
}

// tag matches what any common vocabulary has as a control token: <|im_end|>,
// </s>, <think>, <｜User｜>, [INST] and their like.
var tag = regexp.MustCompile(`<[^\s<>]{1,40}>|\[/?[a-z]?[A-Z_]{3,30}\]`)

// neutralise breaks tags with a space, since the server does the tokenising and
// would take them for its own.
func neutralise(s string, tagged bool) string {
	return tag.ReplaceAllStringFunc(s, func(t string) string {
		if tagged && lm.LoopTag.MatchString(t) {
			return t
		}
		return t[:1] + " " + t[1:]
	})
}
