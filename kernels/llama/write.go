package llama

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/kernels/llama/internal/sched"
)

// write returns the job that writes r's reply, and the function that
// gives the reply once the job has run.
func (m *Model) write(r Request) ([]sched.Job, func() lm.Reply) {
	reply, random := lm.Reply{Cut: true}, rand.New(rand.NewPCG(uint64(r.Seed), 0))
	next := func(logits []float32) (int32, bool) {
		token := sample(logits, r.Temperature, random)
		reply.Usage.Written++
		reply.LogProbs = append(reply.LogProbs, float64(logits[token])-logSumExp(logits))
		if m.weights.Ends(token) {
			reply.Cut = false
		} else if text, stopped := cutAtStop(reply.Text+m.weights.Piece(token), r.Stop); stopped {
			reply.Text, reply.Cut = text, false
		} else {
			reply.Text = text
		}
		return token, reply.Cut
	}
	// The last token is only chosen, so it takes no cell.
	job := sched.Job{Max: max(r.Max-1, 0), Next: next, Guess: lookUp}
	return []sched.Job{job}, func() lm.Reply {
		reply.Text = strings.ToValidUTF8(reply.Text, "")
		return reply
	}
}

// sample draws a token by the Gumbel-max trick, or at temperature 0 takes the likeliest.
func sample(logits []float32, temperature float64, random *rand.Rand) int32 {
	const tail = 5 // tokens this far below the best are mostly quantisation noise
	best := argmax(logits)
	if temperature <= 0 {
		return best
	}
	least, top := logits[best]-tail, math.Inf(-1)
	for i, x := range logits {
		if x < least {
			continue
		}
		if key := float64(x)/temperature - math.Log(random.ExpFloat64()); key > top {
			best, top = int32(i), key
		}
	}
	return best
}

func argmax(logits []float32) int32 {
	best, top := 0, logits[0]
	for i, x := range logits {
		if x > top {
			best, top = i, x
		}
	}
	return int32(best)
}

// cutAtStop returns what comes before the earliest stop string.
func cutAtStop(text string, stops []string) (before string, stopped bool) {
	end := len(text)
	for _, stop := range stops {
		if i := strings.Index(text, stop); i >= 0 && i < end {
			end = i
		}
	}
	return text[:end], end < len(text)
}

// lookUp guesses up to n next tokens: those that followed the last time that
// the text ended as it does now. Notes and answers mostly copy their passages.
func lookUp(tokens []int32, n int) []int32 {
	const enough = 6 // a match this long is as good as any
	last := len(tokens) - 1
	at, longest := 0, 0
	for i := last - 1; i >= 0 && longest < enough; i-- {
		match := 0
		for match <= i && match < enough && tokens[i-match] == tokens[last-match] {
			match++
		}
		if match > longest {
			at, longest = i+1, match
		}
	}
	if longest == 0 {
		return nil
	}
	return slices.Clone(tokens[at:min(at+n, len(tokens))])
}
