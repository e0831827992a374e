package content

import "fmt"

// maxNamed is how many problems of one reason are named in a file. The rest are counted.
const maxNamed = 20

// Problems gathers those of a file's many parts. The zero value is ready.
type Problems struct {
	named, unnamed []Problem // the second has the first of each reason
	counts         map[Reason]int
}

// Add notes the problems of a part, such as "message 3".
func (all *Problems) Add(part string, problems ...Problem) {
	if all.counts == nil {
		all.counts = map[Reason]int{}
	}
	for _, p := range problems {
		if all.counts[p.Reason]++; all.counts[p.Reason] <= maxNamed {
			p.Cause = part + ": " + p.Cause
			all.named = append(all.named, p)
		} else if all.counts[p.Reason] == maxNamed+1 {
			all.unnamed = append(all.unnamed, p)
		}
	}
}

// List returns them.
func (all *Problems) List() []Problem {
	list := all.named
	for _, p := range all.unnamed {
		p.Cause = fmt.Sprintf("%d more like this: %s", all.counts[p.Reason]-maxNamed, p.Cause)
		list = append(list, p)
	}
	return list
}
