package draft

import (
	"regexp"
	"strings"
)

type chinese struct{}

var (
	chineseSubject = regexp.MustCompile(`^([^，]{1,14}?)(?:是|在|有|由|于|来自|每|只|要|必须|应|可以|能|位于|共|将|已|会|需|负责|提供)`)
	chinesePronoun = regexp.MustCompile(`^(?:[他她它]们?|其)`)
	notPronoun     = regexp.MustCompile(`^(?:其[他它中实余次]|他人)`)
	// The first group shares the subject before it.
	chineseJoint = regexp.MustCompile(`，(并且|而且|并|且)|；|，(?:但是?|同时)`)
	condition    = regexp.MustCompile(`如果|若|除非|只有|只要|虽然|尽管`)
	titled       = regexp.MustCompile(`《[^》]+》`)
)

func (c chinese) clauses(s string) (out []string) {
	start, subject := 0, ""
	for _, at := range chineseJoint.FindAllStringSubmatchIndex(s, -1) {
		left := subject + s[start:at[0]]
		own, shared := c.referents(left)[0], at[2] >= 0 && !chinesePronoun.MatchString(s[at[1]:])
		if condition.MatchString(left) || shared && own == "" || strings.Trim(s[at[1]:], "。 ") == "" {
			continue
		}
		if out, start, subject = append(out, left+"。"), at[1], ""; shared {
			subject = own
		}
	}
	return append(out, subject+s[start:])
}

func (chinese) resolve(clause, name string) (string, bool) {
	found := chinesePronoun.FindString(clause)
	if found == "其" {
		name += "的"
	}
	return name + clause[len(found):], found != "" && !notPronoun.MatchString(clause)
}

func (chinese) referents(clause string) []string {
	subject := ""
	if m := chineseSubject.FindStringSubmatch(clause); m != nil {
		subject = m[1]
	}
	return append([]string{subject}, titled.FindAllString(clause, -1)...)
}
