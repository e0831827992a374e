package llama

import (
	"slices"
	"strings"
	"testing"
)

func TestFLOPsAgainstACountByHand(t *testing.T) {
	// Two layers of width 8, with 4 query heads and 2 key heads of size 2, a
	// feed-forward of 16 and 10 words. Three tokens are read, and one has logits.
	//
	//	a token in a layer: q 8×8, k 8×4, v 8×4, o 8×8, gate, up and down 3×8×16 = 576
	//	attention in a layer: the tokens see 1+2+3 cells, at 4 heads × 2 for the
	//	scores and as much for the sum = 96
	//	the output layer: 8×10 = 80
	//
	// That is 2×(3×576 + 96) + 80 = 3,728 multiply-adds.
	s := Shape{Layers: 2, Width: 8, Heads: 4, KVHeads: 2, HeadSize: 2, FeedForward: 16, Vocab: 10}
	if got := s.FLOPs(3, 6, 1); got != 7456 {
		t.Errorf("got %v", got)
	}
}

func TestLayersThatFit(t *testing.T) {
	s := Shape{Layers: 36, KVHeads: 4, HeadSize: 128, FeedForward: 11008, Vocab: 128256}
	const gb = 1 << 30
	for _, c := range []struct {
		free []int64
		want int
	}{{nil, 0}, {[]int64{gb / 2}, 0}, {[]int64{gb}, 6}, {[]int64{2 * gb}, 25}, {[]int64{gb, 2 * gb}, 31}, {[]int64{8 * gb}, 37}} {
		if got := layersThatFit(s, 1_800_000_000, 4096, c.free); got != c.want {
			t.Errorf("%v free: %d layers, want %d", c.free, got, c.want)
		}
	}
}

func TestLookUp(t *testing.T) {
	for _, c := range []struct{ tokens, want []int32 }{
		{[]int32{1}, nil},
		{[]int32{1, 2, 3}, nil},
		{[]int32{1, 2, 3, 4, 5, 1}, []int32{2, 3}},
		{[]int32{1, 2, 3, 4, 9, 2, 7, 8, 1, 2}, []int32{3, 4}}, // the longer match, not the later
		{[]int32{1, 5, 1, 6, 1}, []int32{6, 1}},
		{[]int32{1, 1}, []int32{1}},
	} {
		if got := lookUp(c.tokens, 2); !slices.Equal(got, c.want) {
			t.Errorf("%v: %v, want %v", c.tokens, got, c.want)
		}
	}
}

func TestCutAtTheEarliestStop(t *testing.T) {
	if got, stopped := cutAtStop("a.b\nc", []string{"\n", "."}); got != "a" || !stopped {
		t.Errorf("got %q", got)
	}
	if got, stopped := cutAtStop("abc", []string{"cd"}); got != "abc" || stopped {
		t.Errorf("got %q", got)
	}
}

func TestOnlyLongRunsAreSplit(t *testing.T) {
	if chunks := splitRuns(strings.Repeat("word ", 5000)); len(chunks) != 1 {
		t.Errorf("words were split into %d", len(chunks))
	}
	long := "a " + strings.Repeat("证", 1000)
	if chunks := splitRuns(long); len(chunks) != 3 || strings.Join(chunks, "") != long || !strings.HasPrefix(chunks[1], "证") {
		t.Errorf("a long run was split into %d", len(chunks))
	}
}
