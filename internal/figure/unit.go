package figure

import (
	_ "embed"
	"strings"
	"sync"
)

// Each line of the table is one unit's spellings, folded.
//
//go:embed units.txt
var unitTable string

var units = sync.OnceValue(func() map[string]string {
	byName := map[string]string{}
	for line := range strings.Lines(unitTable) {
		names := strings.Split(strings.TrimSpace(line), "|")
		for _, name := range names {
			byName[name] = names[0]
			if len(name) > 1 && name[0] <= 'z' && byName[name+"s"] == "" {
				byName[name+"s"] = names[0]
			}
		}
	}
	return byName
})

// unitAround returns the unit of the number that stands between before and
// after, and how much of after it takes.
func unitAround(before, after string) (unit string, length int) {
	for _, sign := range []string{"$", "€", "£", "¥", "usd", "eur", "gbp", "cny", "rmb"} {
		if strings.HasSuffix(strings.TrimRight(before, " "), sign) {
			return units()[sign], 0
		}
	}
	const longest = 24
	rest := strings.TrimLeft(after, " \n)-") // as in "thirty (30) days" and "a 30-day notice"
	for n := min(longest, len(rest)); n > 0; n-- {
		midWord := n < len(rest) && isLetter(rest[n-1]) && isLetter(rest[n])
		if unit := units()[rest[:n]]; unit != "" && !midWord {
			return unit, len(after) - len(rest) + n
		}
	}
	return "", 0
}

func isLetter(b byte) bool { return b >= 'a' && b <= 'z' }
