package read

import (
	"context"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/text"
)

const (
	partTokens = 500 // that are read for one note
	factTokens = 40
)

// Parts cuts passages into runs that are read for one note each. A new heading starts one, once
// the last is half full.
func Parts(passages []*evidence.Passage) (parts [][]*evidence.Passage) {
	size := 0
	for i, p := range passages {
		n := evidence.Tokens(p.Label() + p.Text)
		if i == 0 || size+n > partTokens || size > partTokens/2 && p.Label() != passages[i-1].Label() {
			parts, size = append(parts, nil), 0
		}
		parts[len(parts)-1], size = append(parts[len(parts)-1], p), size+n
	}
	return parts
}

// MainFacts has the generator write down up to n facts, in the question's language. They are
// those of some sources or, if there are any, of earlier facts from those sources.
func MainFacts(ctx context.Context, e env.Env, question string, sources []*evidence.Passage, earlier []string, n int) (claims []verify.Claim, _ error) {
	defer e.Trace.Enter(trace.Note)()
	data := prompt.Data{Question: question}
	for _, fact := range earlier {
		data.Passages = append(data.Passages, prompt.Passage{Text: fact})
	}
	for i := 0; earlier == nil && i < len(sources); i++ {
		data.Passages = append(data.Passages, Show(sources[i], i+1))
	}
	reply, err := e.Reply(ctx, env.Call{Prompt: "summary", Cue: "notes", Data: data, Max: n * factTokens, Stop: []string{"\n\n"}})
	lines := strings.Split(reply.Text, "\n")
	if reply.Cut {
		lines = lines[:len(lines)-1]
	}
	for _, line := range lines[:min(len(lines), n)] {
		if len(text.Words(line)) > 0 {
			claims = append(claims, verify.Claim{Basis: verify.Stated, Text: strings.TrimSpace(strings.TrimPrefix(line, "- ")), Read: sources})
		}
	}
	return claims, err
}
