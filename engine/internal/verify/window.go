package verify

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// terms is a set of words, cut short so that most inflections agree.
type terms map[string]bool

func termsOf(s string) terms {
	set := terms{}
	for _, word := range text.Words(s) {
		if r := []rune(word); len(r) > 5 && !strings.ContainsAny(word, "0123456789") {
			word = string(r[:5])
		}
		set[word] = true
	}
	return set
}

// Overlap returns the share of the words of s that are in other.
func Overlap(s, other string) float64 {
	own, theirs, n := termsOf(s), termsOf(other), 0
	for t := range own {
		if theirs[t] {
			n++
		}
	}
	return float64(n) / float64(max(len(own), 1))
}

type sentence struct {
	Quote
	terms terms // its own and its label's
}

// corpus is the sources, cut into sentences.
type corpus struct {
	sentences []sentence
	frequency map[string]int
}

func newCorpus(sources []Source) corpus {
	c := corpus{frequency: map[string]int{}}
	for i, source := range sources {
		for _, span := range text.Sentences(source.Text) {
			s := sentence{Quote{i, span.Start, span.End}, termsOf(source.Label + " " + source.Text[span.Start:span.End])}
			c.sentences = append(c.sentences, s)
			for t := range s.terms {
				c.frequency[t]++
			}
		}
	}
	return c
}

// Sentences returns each sentence of the sources, under its label.
func Sentences(sources []Source) (all []string) {
	for _, s := range newCorpus(sources).sentences {
		all = append(all, Join(sources, []Quote{s.Quote}))
	}
	return all
}

// gain is the weight of the wanted terms that a sentence holds. Rare ones weigh
// the most.
func (c corpus) gain(i int, wanted terms) (sum int) {
	for t := range wanted {
		if c.sentences[i].terms[t] {
			sum += int(1000 * math.Log(1+float64(len(c.sentences))/float64(c.frequency[t])))
		}
	}
	return sum
}

// ranked returns the sentences that hold any wanted term, the best first.
func (c corpus) ranked(wanted terms) (order []int) {
	gains := make([]int, len(c.sentences))
	for i := range c.sentences {
		if gains[i] = c.gain(i, wanted); gains[i] > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(gains[b], gains[a]) })
	return order
}

// premises returns the few sets of quotes that are worth the judge's time, the
// likeliest first: the sentence most like the claim; that with the sentences
// that supply the claim's other words; that with the one before it, where a
// pronoun's name would be; and the runner-up.
func (c corpus) premises(claim Claim) (all [][]Quote) {
	wanted := termsOf(claim.Text)
	order := c.ranked(wanted)
	if claim.Likeness != nil {
		order, wanted = nil, nil
		for i := range claim.Likeness {
			order = append(order, i)
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(claim.Likeness[b], claim.Likeness[a]) })
	}
	if len(order) == 0 {
		return nil
	}
	add := func(sentences ...int) {
		quotes := c.quotes(sentences)
		if !slices.ContainsFunc(all, func(q []Quote) bool { return slices.Equal(q, quotes) }) {
			all = append(all, quotes)
		}
	}
	best := order[0]
	add(best)
	cover := []int{best}
	longest := 3
	if claim.Draft {
		longest = 6
	}
	for len(cover) < longest {
		for t := range c.sentences[cover[len(cover)-1]].terms {
			delete(wanted, t)
		}
		rest := c.ranked(wanted)
		if len(rest) == 0 {
			break
		}
		if cover = append(cover, rest[0]); len(cover) <= 3 {
			add(cover...)
		}
	}
	add(cover...)
	if best > 0 && c.sentences[best-1].Source == c.sentences[best].Source {
		add(best-1, best)
	}
	if len(order) > 1 {
		if add(order[1]); claim.Likeness != nil {
			add(best, order[1])
		}
	}
	return all
}

// quotes returns sentences in reading order, with neighbours joined.
func (c corpus) quotes(sentences []int) (quotes []Quote) {
	sorted := slices.Sorted(slices.Values(sentences))
	for k, i := range sorted {
		q := c.sentences[i].Quote
		if k > 0 && sorted[k-1] == i-1 && quotes[len(quotes)-1].Source == q.Source {
			quotes[len(quotes)-1].End = q.End
		} else {
			quotes = append(quotes, q)
		}
	}
	return quotes
}

// Join returns the text of quotes, each source's under its label.
func Join(sources []Source, quotes []Quote) string {
	var parts []string
	for i, q := range quotes {
		if source := sources[q.Source]; source.Label != "" && (i == 0 || quotes[i-1].Source != q.Source) {
			parts = append(parts, source.Label+":")
		}
		parts = append(parts, strings.Fields(sources[q.Source].Text[q.Start:q.End])...)
	}
	return strings.Join(parts, " ")
}
