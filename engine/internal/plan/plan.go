// Package plan decides how a question is to be answered. The generator chooses, so no rule
// here knows any language's wording; in doubt, the plan is one Lookup.
package plan

import (
	"context"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/trace"
)

// Op is a way of answering.
type Op int

// The ways.
const (
	Lookup    Op = iota // a few words, from the sentences that give them
	Explain             // a Lookup whose answer is a sentence
	Exists              // a Lookup for a clause, which the document may lack
	List                // a Lookup with several items
	Quote               // the source's own words, such as steps
	Summarise           // the main facts of what the Question names, or of all in scope
	Compare             // the answers of the nodes that it Needs, side by side or weighed
	Compute             // over the rows of a table
	Each                // over every document
)

// Kind is how a question was taken, as a person is told.
type Kind string

// The kinds.
const (
	Fact        Kind = "fact"
	Keywords    Kind = "keywords"
	Summary     Kind = "summary"
	Procedure   Kind = "procedure"
	Explanation Kind = "explanation"
	Collection  Kind = "collection" // it takes every document, or every row, to answer
)

// A Plan's last node answers the question.
type Plan struct {
	Kind  Kind
	Nodes []Node
}

// A Node is one thing to find out.
type Node struct {
	Op       Op
	Question string
	In       Scope
	Needs    []int // earlier nodes
	// Side is what a Compare answers if this node's value is the one that it Wants.
	Side  string
	Wants Wanted
}

// A choice is a word that the generator may class a question with, and the probability that
// it takes. That is lower where a mistake costs little, and higher where it costs the answer.
type choice struct {
	word  string
	op    Op
	kind  Kind
	least float64
}

var choices = []choice{
	{"fact", Lookup, Fact, 0},
	{"keywords", Lookup, Keywords, 0.6},
	{"why", Explain, Explanation, 0.5},
	{"clause", Exists, Fact, 0.9},
	{"list", List, Fact, 0.5},
	{"instructions", Quote, Procedure, 0.35},
	{"summary", Summarise, Summary, 0.7},
	{"compare", Compare, Fact, 0.3},
	{"total", Compute, Collection, 0.5},
	{"each", Each, Collection, 0.7},
}

// mostKeywords is in tokens, roughly. What is longer has more in it than a name or a topic.
const mostKeywords = 6

// Make plans a question. found is what a first search gave.
func Make(ctx context.Context, e env.Env, question string, found []*evidence.Passage) (Plan, error) {
	defer e.Trace.Begin(trace.Plan)()
	chosen, err := choose(ctx, e, question)
	if err != nil {
		return Plan{}, err
	}
	node := Node{Op: chosen.op, Question: question}
	if node.Op == Compare {
		if p, err := compare(ctx, e, question); err != nil || p.Nodes != nil {
			return p, err
		}
		node.Op = Lookup
	}
	if node.In, err = Named(ctx, e, question, found); err == nil && node.Op == Summarise {
		node.Question, err = subject(ctx, e, question)
	}
	return Plan{chosen.kind, []Node{node}}, err
}

// choose returns the likeliest of the choices that are likely enough.
func choose(ctx context.Context, e env.Env, question string) (chosen choice, _ error) {
	var words []string
	for _, c := range choices {
		words = append(words, c.word)
	}
	reply, err := e.Reply(ctx, env.Call{Prompt: "plan", Cue: "kind", Data: prompt.Data{Question: question}}.Among(words...))
	if err != nil {
		return chosen, err
	}
	chosen, best := choices[0], 0.0
	if e.Models.SmallGenerator() {
		best = 0.7 // its lesser leanings are chance
	}
	for i, c := range choices {
		if p := reply.Probs[i]; c.least > 0 && p >= c.least && p > best && (c.kind != Keywords || evidence.Tokens(question) <= mostKeywords) {
			chosen, best = c, p
		}
	}
	return chosen, nil
}

// subject returns what a summary is to be of, or "" for all that is in scope.
func subject(ctx context.Context, e env.Env, question string) (string, error) {
	const tokens = 24
	reply, err := e.Reply(ctx, env.Call{Prompt: "subject", Cue: "subject", Data: prompt.Data{Question: question}}.Line(tokens))
	if reply.Text == "everything" {
		return "", err
	}
	return reply.Text, err
}

// OverRows reports whether a question takes many rows of a table with some header. The
// generator tells that far better with the columns before it.
func OverRows(ctx context.Context, e env.Env, question, header string) (bool, error) {
	defer e.Trace.Enter(trace.Plan)()
	reply, err := e.Reply(ctx, env.Call{Prompt: "rows", Cue: "rows", Data: prompt.Data{Question: question, Source: header}}.Among("one", "many"))
	return err == nil && reply.Probs[0] < 0.5, err
}

// IsOpen reports whether a question asks for more than a yes or a no.
func IsOpen(ctx context.Context, e env.Env, question string) (bool, error) {
	defer e.Trace.Enter(trace.Plan)()
	call := env.Call{Prompt: "open", Cue: "open", Data: prompt.Data{Question: question}}
	reply, err := e.Reply(ctx, call.Among("whether", "who", "what", "which", "when", "where", "why", "how"))
	return err == nil && reply.Probs[0] < 0.3, err
}
