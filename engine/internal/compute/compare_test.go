package compute

import (
	"testing"

	"github.com/gloss/gloss/engine/internal/plan"
)

func TestWinner(t *testing.T) {
	const none = -1
	for _, c := range []struct {
		wanted plan.Wanted
		values []string
		want   int
	}{
		{plan.Earlier, []string{"9 April 1921", "10 April 1858"}, 1},
		{plan.Earlier, []string{"April 9, 1921", "2 May 1921"}, 0},
		{plan.Earlier, []string{"1921", "2 May 1921"}, none},
		{plan.Later, []string{"1981年3月", "1919", "2001"}, 2},
		{plan.Later, []string{"81", "19"}, none},
		{plan.Larger, []string{"1840 to 1914", "1946 – 2018"}, 0},
		{plan.Smaller, []string{"£9,000", "£950"}, 1},
		{plan.Smaller, []string{"£9,000", "$950"}, none},
		{plan.Larger, []string{"3 km", "900 m"}, 0},
		{plan.Larger, []string{"500 GB", "1 TB"}, 1},
		{plan.Larger, []string{"thirty (30) days", "one year"}, 1},
		{plan.Larger, []string{"unknown", "900 m"}, none},
		{plan.Larger, []string{"5 m", "5 m"}, none},
		{plan.Larger, []string{"38万", "90000"}, 0},
	} {
		if got, found := Winner(c.wanted, c.values); found != (c.want != none) || found && got != c.want {
			t.Errorf("%+v: got %d, %v", c, got, found)
		}
	}
}
