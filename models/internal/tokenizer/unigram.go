package tokenizer

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	wordStart      = '▁' // SentencePiece's stand-in for a space
	unknownPenalty = 10  // how far an unknown character scores below the rarest piece
)

// unigram is SentencePiece's model: each word is cut into its likeliest pieces.
type unigram struct {
	vocabulary
	unknown      uint32
	unknownScore float64
}

func newUnigram(spec modelSpec) (model, error) {
	if spec.UnknownID == nil || int(*spec.UnknownID) >= len(spec.Vocab.scores) {
		return nil, errors.New("the vocabulary lacks scores or an unknown token")
	}
	if spec.ByteFallback {
		return nil, errors.New("falling back to bytes is not supported")
	}
	return &unigram{spec.Vocab, *spec.UnknownID, slices.Min(spec.Vocab.scores) - unknownPenalty}, nil
}

func (u *unigram) split(text string) (tokens []token) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == wordStart || unicode.IsSpace(r) }) {
		tokens = u.appendWord(tokens, string(wordStart)+word)
	}
	return tokens
}

// A step is the last piece of the best way to cut a word up to some offset.
type step struct {
	score float64
	from  int
	id    uint32
}

// appendWord appends word's pieces. Neighbouring unknown characters make one token.
func (u *unigram) appendWord(tokens []token, word string) []token {
	best, before := u.viterbi(word), len(tokens)
	for end := len(word); end > 0; {
		id, start := best[end].id, best[end].from
		for id == u.unknown && start > 0 && best[start].id == u.unknown {
			start = best[start].from
		}
		tokens, end = append(tokens, token{id, word[start:end]}), start
	}
	slices.Reverse(tokens[before:])
	return tokens
}

func (u *unigram) viterbi(word string) []step {
	best := slices.Repeat([]step{{score: math.Inf(-1)}}, len(word)+1)
	best[0].score = 0
	offer := func(start, end int, id uint32, score float64) {
		if score += best[start].score; score > best[end].score {
			best[end] = step{score, start, id}
		}
	}
	for start, r := range word {
		for end := start + 1; end <= min(len(word), start+u.longest); end++ {
			if end < len(word) && !utf8.RuneStart(word[end]) {
				continue
			}
			if id, ok := u.ids[word[start:end]]; ok {
				offer(start, end, id, u.scores[id])
			}
		}
		offer(start, start+utf8.RuneLen(r), u.unknown, u.unknownScore)
	}
	return best
}
