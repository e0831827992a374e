package bench

import "slices"

// Spread is the median and the range of repeated measurements.
type Spread struct {
	Median float64 `json:"median"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
	values []float64
}

// with returns s, which may be nil, with one more measurement.
func (s *Spread) with(x float64) *Spread {
	values := []float64{x}
	if s != nil {
		values = append(values, s.values...)
	}
	slices.Sort(values)
	n := len(values)
	return &Spread{Median: (values[(n-1)/2] + values[n/2]) / 2, Min: values[0], Max: values[n-1], values: values}
}

// over returns the ratio of two medians, or nil if either is missing.
func (s *Spread) over(other *Spread) *float64 {
	if s == nil || other == nil {
		return nil
	}
	return new(s.Median / other.Median)
}
