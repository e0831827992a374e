// Package retry waits as long as a busy server asks.
package retry

import (
	"context"
	"net/http"
	"regexp"
	"strconv"
	"time"
)

// Longest is the longest wait that is worth it. The hub's limits are for five minutes.
const Longest = 6 * time.Minute

// spent matches a quota of a RateLimit header that has nothing left, as in "api";r=0;t=55.
var spent = regexp.MustCompile(`;\s*r=0\s*;\s*t=(\d+)`)

// Busy reports whether a reply says to ask again later.
func Busy(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// After returns how long a reply's Retry-After or RateLimit header says to wait, or 0.
func After(h http.Header) (wait time.Duration) {
	seconds := func(s string) time.Duration {
		n, _ := strconv.ParseUint(s, 10, 31)
		return time.Duration(n) * time.Second
	}
	if when, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		wait = time.Until(when)
	}
	wait = max(wait, seconds(h.Get("Retry-After")))
	for _, value := range h.Values("RateLimit") {
		for _, quota := range spent.FindAllStringSubmatch(value, -1) {
			wait = max(wait, seconds(quota[1]))
		}
	}
	return wait
}

// Sleep waits, unless ctx ends first.
func Sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
