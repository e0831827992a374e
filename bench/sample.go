package bench

import "math"

// sample collects the values that exist.
type sample []float64

func (s *sample) add(x *float64) {
	if x != nil {
		*s = append(*s, *x)
	}
}

func (s *sample) count(yes bool) {
	if *s = append(*s, 0); yes {
		(*s)[len(*s)-1] = 1
	}
}

func (s sample) mean() *float64 {
	if len(s) == 0 {
		return nil
	}
	sum := 0.0
	for _, x := range s {
		sum += x
	}
	return new(sum / float64(len(s)))
}

// margin is half the width of the mean's 95% interval.
func (s sample) margin() *float64 {
	if len(s) < 2 {
		return nil
	}
	mean, squares, n := *s.mean(), 0.0, float64(len(s))
	for _, x := range s {
		squares += (x - mean) * (x - mean)
	}
	df := n - 1
	t := 1.96 + (2.372+(2.823+(2.556+2.995/df)/df)/df)/df // Student's, as a series
	return new(t * math.Sqrt(squares/df/n))
}

// interval is Wilson's 95% interval for a share.
func (s sample) interval() *[2]float64 {
	if len(s) == 0 {
		return nil
	}
	const z = 1.96
	p, n := *s.mean(), float64(len(s))
	centre, reach := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return &[2]float64{max(0, centre-reach) / (1 + z*z/n), min(1, (centre+reach)/(1+z*z/n))}
}
