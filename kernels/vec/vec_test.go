package vec

import (
	"slices"
	"testing"
)

func TestDotAtEveryLength(t *testing.T) {
	var a, b []float32
	var want float32
	for i := range 100 {
		a, b = append(a, float32(i%7-3)), append(b, float32(i))
		want += a[i] * b[i]
		if got := Dot(a, b); got != want {
			t.Fatalf("length %d: got %v, want %v", i+1, got, want)
		}
	}
}

func TestTop(t *testing.T) {
	top := Top{K: 3}
	for row, score := range []float32{-1, 2, 5, 2, 0, 2} {
		top.Offer(Match{row, score})
	}
	if want := []Match{{2, 5}, {1, 2}, {3, 2}}; !slices.Equal(top.Best, want) {
		t.Errorf("got %v, want %v", top.Best, want)
	}
}
