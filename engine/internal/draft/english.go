package draft

import (
	"regexp"
	"slices"
	"strings"
)

type english struct{}

var (
	auxiliary = regexp.MustCompile(`^(?:is|are|was|were|has|have|had|do|does|did|can|cannot|could|may|might|must|shall|should|will|would)(?:n['’]t)?$`)
	past      = regexp.MustCompile(`^(?:[a-z]{2,}[a-df-z]ed|became|began|bought|built|came|gave|got|grew|held|kept|led|left|lost|made|met|paid|ran|said|sent|sold|spent|stood|took|went|won|wrote)$`)
	present   = regexp.MustCompile(`^[a-z]+[^\Wsui]s$`)
	// No verb follows these.
	beforeNoun = regexp.MustCompile(`(?i)^(?:the|an?|its|his|her|their|these|those|all|some|many|of|in|on|at|to|for|from|by|with|and|or|[\d,.]+|.*['’]s)$`)
	opensNoun  = regexp.MustCompile(`^(?:the|an?|its|his|her|their|every|[£$€]?\d.*|\p{Lu}.*)$`)
	opening    = regexp.MustCompile(`^(?:(?:In|On|At|By|After|Before|Since|During|From|Under|However|Later|Today|Also|Then)\b[^,]{0,40}, )?`)
	pronoun    = regexp.MustCompile(`(?i)^(?:(it|he|she|they)|its|his|her|their) `)
	emptyIt    = regexp.MustCompile(`(?i)^it (?:is|was|takes|took|seems) (?:\w+ ){1,3}(?:to|that)\b`)
	joint      = regexp.MustCompile(`; (?:however, |and )?|,? (?:and|but) |, (?:while|whereas) `)
	relative   = regexp.MustCompile(`\b(?:who|whom|which|that|where|when|if|unless|because|although|whether)\b|\([^)]*$`)
	name       = regexp.MustCompile(`\p{Lu}[\p{L}\d'’-]*(?: (?:& )?\p{Lu}[\p{L}\d'’-]*)*`)
)

// verbAt returns the index of the first verb among words, after at least one other, or -1.
func verbAt(words []string) int {
	const longestSubject = 10
	for i := 1; i < min(len(words), longestSubject); i++ {
		if auxiliary.MatchString(words[i]) {
			return i
		}
		verbNext := i+1 < len(words) && (auxiliary.MatchString(words[i+1]) || past.MatchString(words[i+1]))
		if !beforeNoun.MatchString(words[i-1]) && !verbNext && (past.MatchString(words[i]) || present.MatchString(words[i])) {
			return i
		}
	}
	return -1
}

func subjectOf(clause string) string {
	words := strings.Fields(opening.ReplaceAllString(clause, ""))
	subject, _, _ := strings.Cut(strings.Join(words[:max(verbAt(words), 0)], " "), ",")
	subject, _, _ = strings.Cut(subject, " (")
	return subject
}

// clauses parts a sentence only where each side plainly has a verb of its own, and
// never inside a condition or a relative clause, which would change its sense.
func (english) clauses(s string) (out []string) {
	start, subject := 0, ""
	for _, at := range joint.FindAllStringIndex(s, -1) {
		left, right := subject+s[start:at[0]], strings.Fields(s[at[1]:])
		own := subjectOf(left)
		if own == "" || len(right) < 2 || relative.MatchString(strings.ToLower(left)) {
			continue
		}
		switch {
		case auxiliary.MatchString(right[0]) || (past.MatchString(right[0]) || present.MatchString(right[0])) && opensNoun.MatchString(right[1]):
			subject = own + " "
		case pronoun.MatchString(s[at[1]:]) && verbAt(right) > 0 && (s[at[0]] != ' ' || verbAt(right) == 1), s[at[0]] != ' ' && verbAt(right[:min(len(right), 5)]) > 0 && !strings.Contains(left[len(opening.FindString(left)):], ", "):
			subject = ""
		default:
			continue
		}
		out, start = append(out, left+"."), at[1]
	}
	return append(out, subject+s[start:])
}

func (english) resolve(clause, name string) (string, bool) {
	before := opening.FindString(clause)
	rest := clause[len(before):]
	m := pronoun.FindStringSubmatch(rest)
	if m == nil || emptyIt.MatchString(rest) {
		return "", false
	}
	if m[1] == "" {
		name += "'s"
	}
	return before + name + " " + rest[len(m[0]):], true
}

func (english) referents(clause string) []string {
	subject := subjectOf(clause)
	rest := opening.ReplaceAllString(clause, "")
	first, _, _ := strings.Cut(rest, " ") // which has a capital whatever it is
	names := slices.DeleteFunc(name.FindAllString(rest, -1), func(n string) bool { return n == strings.TrimRight(first, ",:") || strings.Contains(subject, n) })
	return append([]string{subject}, names...)
}
