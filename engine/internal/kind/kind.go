// Package kind tells what sort of answer a question wants, by its wording.
package kind

import (
	"regexp"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// Kind is a sort of question.
type Kind string

// The kinds.
const (
	Fact        Kind = "fact" // also yes or no, and a comparison
	Keywords    Kind = "keywords"
	Summary     Kind = "summary"
	Procedure   Kind = "procedure"
	Explanation Kind = "explanation"
	Collection  Kind = "collection" // it may take every document, or every row, to answer
)

const polite = `^(?:please |(?:can|could|would) you (?:please )?|请你?|帮我|麻烦你?)*`

// The patterns match folded text.
var (
	summary = regexp.MustCompile(polite + `(?:summari[sz]e\b|sum up\b|(?:(?:give|write)(?: me)? )?(?:an? )?(?:short |brief )?(?:summary|overview) of\b|(?:简要|简单)?(?:总结|概括|概述|归纳)(?:一下|下)?)` +
		`|(?:的?(?:主要内容|大意|摘要)(?:是什么)?|(?:总结|概括)一下)[?。]?$`)
	procedure = regexp.MustCompile(`\bhow (?:(?:do|can|should|would) (?:i|we|you|one)|to)\b|\bwhat (?:are the steps|is the procedure)\b|^(?:steps|instructions) (?:to|for)\b` +
		`|(?:^|[^是])(?:如何|怎么|怎样)[^样?。]|步骤`)
	explanation = regexp.MustCompile(polite + `(?:why|explain|describe|compare|what(?: is|.s| are) the differences?|how (?:come|do|does|did|is|are|was|were))\b|区别|(?:什么|何)不同|^比较|(?:^|[^称成作认名视])为(?:什么|何)|解释|是(?:如何|怎么|怎样)`)
	tally       = regexp.MustCompile(`\bhow many\b|\b(?:number of|in total|altogether)\b|\bthe (?:total|sum|average)\b|^count\b|(?:多少|几)[个份条行家位名次项笔人张]|总共|一共|合计|总[额数和]|平均`)
	several     = regexp.MustCompile(`^(?:which|list)(?: of| all| the| my| our| these)* \w{2,}[^\Wsuia]s\b|^list (?:all|every)\b` +
		`|\b(?:which|what|any|all|every)(?: \w+){0,3} (?:contracts|agreements|leases|documents|files|invoices|reports|e-?mails)\b|哪些|列出`)
	comparison = regexp.MustCompile(`\b(?:compared?|differ(?:s|ences?)?|vs|versus|than|both|the same)\b|^(?:which|who|what)\b.* or |比较|相比|区别|不同|哪.{0,3}更|还是`)
	place      = regexp.MustCompile(`^where\b|^what(?: is| was|.s) the (?:birth ?)?place\b`)
	asking     = regexp.MustCompile(`[?谁哪吗呢几何怎请]|什么|多[少久长大]|是否|是不是|有没有|\b(?:who|whom|whose|what|when|where|why|how|which)\b` +
		`|^(?:is|are|was|were|do|does|did|can|may|must|should|will|has|have|tell|give|name|compare|define|wer|wie|wann|wo|warum|welche[rsnm]?)\b`)
)

// Of returns the kind of a question. In other languages than English and Chinese,
// it tells only keywords from questions.
func Of(question string) Kind {
	q, most := tidy(question), 4
	if text.Chinese(question) {
		most = 8 // characters
	}
	switch {
	case summary.MatchString(q):
		return Summary
	case procedure.MatchString(q):
		return Procedure
	case explanation.MatchString(q):
		return Explanation
	case len(text.Words(q)) <= most && !asking.MatchString(q) && !several.MatchString(q) && !strings.Contains(q, "多少"):
		return Keywords
	case Tally(q) || several.MatchString(q):
		return Collection
	}
	return Fact
}

func tidy(question string) string { return strings.Join(strings.Fields(text.Fold(question)), " ") }

// Tally reports whether a question asks for a count, a sum or a mean.
func Tally(question string) bool { return tally.MatchString(tidy(question)) }

// WantsPlace reports whether an English question asks where.
func WantsPlace(question string) bool { return place.MatchString(tidy(question)) }

// Compares reports whether a question sets things side by side.
func Compares(question string) bool { return comparison.MatchString(tidy(question)) }

var filler = regexp.MustCompile(`\b(?:the|an?|my|our|this|that|it|for me|please|briefly|document|file|text)\b|[这那][份个篇本]|文档|文件|文章|内容|的|[,.!?。《》“”"]`)

// Subject returns what a Summary is to be of, which may be nothing in particular.
func Subject(question string) string {
	return tidy(filler.ReplaceAllString(summary.ReplaceAllString(tidy(question), " "), " "))
}
