// Package lm is the contract between the engine and a language model.
//
// A fork is only a shared prompt prefix. Callers hold no handles: they send
// whole prompts, and the model computes once what the prompts have in common.
package lm

import (
	"context"
	"errors"
	"regexp"
	"time"
)

// Role says who speaks a part of a prompt.
type Role string

// The speakers of a chat.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
)

// Part is one turn of a prompt. Its text never yields a control token,
// whatever it holds.
type Part struct {
	Role Role
	Text string
}

// Request is one thing to write or to choose. If the prompt's last part is the
// assistant's, the model carries on from it.
type Request struct {
	Prompt []Part
	// Fixed counts the leading parts that hold no user's text and are the same
	// for every question. The model may keep their state on disk.
	Fixed int
	// Choices, if any, are scored as continuations, and nothing is written.
	Choices []string
	// Stop ends the reply before any of these strings.
	Stop []string
	// Max is the most tokens to write.
	Max int
	// Temperature above 0 samples the reply, in the same way for the same Seed.
	Temperature float64
	Seed        uint32
	// Tagged says that the LoopTags in the prompt are its own, and must reach the model whole.
	Tagged bool
	// Fresh shares nothing with other requests, to measure what sharing saves.
	Fresh bool
	// Requests of different Realms share only their Fixed parts, so that neither time nor
	// token counts tell one what the other has read.
	Realm string
}

// LoopTag matches the tags by which a model drives its own search.
var LoopTag = regexp.MustCompile(`(?i)<(/?(?:think|search|information|summary|answer))>`)

// Reply answers a Request.
type Reply struct {
	Text string
	// Cut says that Max was reached before the text ended.
	Cut bool
	// LogProbs has the log-probability of each token written, if the model tells.
	LogProbs []float64
	// Probs has one probability for each choice. They sum to 1, or are all 0 if a
	// server made none of the choices.
	Probs []float64
	// Estimated says that the model gave no probabilities, so Probs holds only
	// which choice it wrote.
	Estimated bool
	Usage     Usage
}

// Usage is the work that a request caused. A token that several requests share
// is read by one of them and reused by the others.
type Usage struct {
	Read, Reused, Written int
	FLOPs                 float64 // NaN when the model's shapes are unknown
}

// Add sums another usage into u.
func (u *Usage) Add(v Usage) {
	u.Read += v.Read
	u.Reused += v.Reused
	u.Written += v.Written
	u.FLOPs += v.FLOPs
}

// Speed is what a model has been measured to take. A figure is 0 until it has been.
type Speed struct {
	Read time.Duration // for each token of a prompt
	Step time.Duration // for each step of writing
}

// ErrTooLong means that a prompt and its reply cannot fit in the context.
// A prompt is never cut to make it fit.
var ErrTooLong = errors.New("the prompt does not fit in the model's context")

// Model is a language model. It is safe for concurrent use.
type Model interface {
	// Run answers the requests as one batch, in their order.
	Run(context.Context, ...Request) ([]Reply, error)
	// Room returns the tokens of context left after a prompt, which may be
	// negative.
	Room([]Part) (int, error)
}

// Timed is a Model that may know its Speed.
type Timed interface {
	Speed() (_ Speed, local bool)
}
