package main

import "testing"

func TestFLOPsAreRoundedToTheNearestTenth(t *testing.T) {
	for x, want := range map[float64]string{0: "0", 6.397e12: "6.4 T", 1.04e12: "1 T", 787.56e6: "787.6 M"} {
		if got := flops(&x); got != want {
			t.Errorf("%g is shown as %q, want %q", x, got, want)
		}
	}
}
