package server

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/gloss/gloss/engine"
)

const cachedAnswers = 256

type cacheKey [sha256.Size]byte

// keyOf covers the whole request, the caller's limit of access included.
func keyOf(req engine.AskRequest) cacheKey {
	req.Question = strings.TrimSpace(req.Question)
	return sha256.Sum256(fmt.Appendf(nil, "%#v", req))
}

// cache holds answers from one generation of the index. Nobody may change one.
type cache struct {
	mu         sync.Mutex
	generation int64
	answers    *simplelru.LRU[cacheKey, cached]
}

type cached struct {
	answer *engine.Answer
	stamps []string
}

func newCache() *cache {
	answers, _ := simplelru.NewLRU[cacheKey, cached](cachedAnswers, nil)
	return &cache{answers: answers}
}

// get returns nil if there is no answer, or if a file that it cites has changed since.
func (c *cache) get(generation int64, key cacheKey) *engine.Answer {
	c.mu.Lock()
	if generation != c.generation {
		c.generation = generation
		c.answers.Purge()
	}
	found, ok := c.answers.Get(key)
	c.mu.Unlock()
	if !ok || !slices.Equal(found.stamps, stampsOf(found.answer)) {
		return nil
	}
	return found.answer
}

// dropOutdated frees the answers of an earlier generation, which may quote what has been erased.
func (c *cache) dropOutdated(generation int64) { c.get(generation, cacheKey{}) }

// put keeps an answer that was begun in some generation. If the index has moved on since, the next get drops it.
func (c *cache) put(generation int64, key cacheKey, a *engine.Answer) {
	entry := cached{a, stampsOf(a)}
	c.mu.Lock()
	defer c.mu.Unlock()
	if generation == c.generation && !a.OutOfTime {
		c.answers.Add(key, entry)
	}
}

func stampsOf(a *engine.Answer) []string {
	stamps := make([]string, len(a.Citations))
	for i, c := range a.Citations {
		if info, err := os.Stat(c.Path); err == nil {
			stamps[i] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamps
}
