package plan

import (
	"context"
	"strings"
	"unicode"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/internal/text"
)

const hopTokens = 40

// FirstHop returns the Lookup that must come before a node's question can be answered. Its
// Question is empty if the generator sees none.
func FirstHop(ctx context.Context, e env.Env, n Node) (Node, error) {
	asked, err := hop(ctx, e, "first", prompt.Data{Question: n.Question})
	return Node{Question: asked, In: n.In}, err
}

// SecondHop returns the Lookup that is left of a node's question, with the first hop's answer
// in it. Its Question is empty if the generator left that answer out.
func SecondHop(ctx context.Context, e env.Env, n, first Node, answer string) (Node, error) {
	asked, err := hop(ctx, e, "second", prompt.Data{Question: n.Question, History: []prompt.Exchange{{Question: first.Question, Answer: answer}}})
	if match.Overlap(answer, asked) < 0.5 {
		asked = ""
	}
	return Node{Question: asked}, err
}

func hop(ctx context.Context, e env.Env, cue string, data prompt.Data) (string, error) {
	defer e.Trace.Begin(trace.Rewrite)()
	reply, err := e.Reply(ctx, env.Call{Prompt: "hops", Cue: cue, Data: data, Sampled: true}.Line(hopTokens))
	if words := match.Normal(reply.Text); reply.Cut || words == "" || words == "none" || words == match.Normal(data.Question) {
		return "", err
	} else if text.Chinese(data.Question) && !strings.ContainsFunc(reply.Text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return "", err // a translation, whose answer would not be in the person's language
	}
	return reply.Text, err
}
