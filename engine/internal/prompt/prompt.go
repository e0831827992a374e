// Package prompt turns template files into the parts of a model's prompt.
//
// A file is a conversation. A line @system, @user or @assistant starts a turn,
// whose text is a text/template. A turn with a name after its role belongs only
// to the cue of that name; all cues share the unnamed turns, and so their KV
// cache. The file is cut into turns before any data goes in, so data cannot
// start one.
//
// NAME.zh.txt, if there is one, replaces NAME.txt for a question in Chinese.
package prompt

import (
	"fmt"
	"strings"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/text"
)

// Passage is a passage as a prompt shows it.
type Passage struct {
	N           int // from 1
	Label, Text string
	Score       int
	Annotation  string
	// Sentences are what a reading shows of the Text, and First is the number of the first.
	Sentences []Sentence
	First     int
}

// Sentence is one that a note can point at. The first row of a table has its Header.
type Sentence struct {
	N            int
	Header, Text string
}

// Turn is what a model wrote in one turn of a tag loop, and what it got back.
type Turn struct {
	Written  string
	Searched bool // or else the turn held no valid action
	Passages []Passage
}

// Exchange is an earlier question of a conversation, and its answer.
type Exchange struct{ Question, Answer string }

// Data is what the templates may use. Put users' text through the template
// function line, so that it cannot pass for a line of the prompt's own.
type Data struct {
	Question string
	Language string // of the question, if it is known and is not English; Request sets it
	// Explain and List say that the question wants a sentence, or several items.
	Explain, List bool
	Passages      []Passage
	Passage       Passage // the one being scored or annotated
	Source        string  // the evidence that a check reads
	Lacking       string  // the words of the question that the Source does not have
	// Columns describes each of a table's.
	Columns []string
	// What the model wrote in earlier steps.
	Notes, Answer, Short string
	Turns                []Turn
	// History is what came before a follow-up.
	History []Exchange
}

// Request returns a request whose prompt is the named conversation, up to and
// including a cue.
func (s *Set) Request(name, cue string, data Data) (lm.Request, error) {
	turns := s.conversation(name)
	if zh := s.conversation(name + ".zh"); zh != nil && text.Chinese(data.Question) {
		turns = zh
	}
	if language := text.Language(data.Question); language != "English" {
		data.Language = language
	}
	return render(name, turns, cue, data)
}

func render(name string, turns []turn, cue string, data Data) (r lm.Request, _ error) {
	found := false
	for _, t := range turns {
		if t.cue != "" && t.cue != cue {
			continue
		}
		var b strings.Builder
		if err := t.text.Execute(&b, data); err != nil {
			return r, err
		}
		if t.fixed && r.Fixed == len(r.Prompt) {
			r.Fixed++
		}
		r.Prompt, found = append(r.Prompt, lm.Part{Role: t.role, Text: b.String()}), t.cue == cue
	}
	if !found {
		return r, fmt.Errorf("the prompt %s needs a turn named %s, such as \"@assistant %[2]s\", after its unnamed turns", name, cue)
	}
	return r, nil
}
