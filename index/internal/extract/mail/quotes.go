package mail

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/structure"
)

var (
	address = regexp.MustCompile(`\s*[<\[](?:mailto:)?([^<>\[\]\s]+@[^<>\[\]\s]+)[>\]]`)
	// These match the line above a quote, without its address. Their groups are the date and the author.
	dateFirst = regexp.MustCompile(`^(?:On|Am|Le|El|在)\s*(.*\d(?:\s?(?i:[ap]m))?(?: [A-Z]{2,4}\b| [+-]\d{4})?)[,，]?\s*(?:schrieb (.*?)|(.*?)[,，]?\s*(?:wrote|写道|寫道|a écrit|escribió))\s?[:：]$`)
	dateLast  = regexp.MustCompile(`^(.*?)\s*(?:[于於](.*\d.*?))?\s*(?:wrote|writes|写道|寫道|schrieb(?: am (.*))?)\s?[:：]$`)
	// quotedHeader matches one of the lines that Outlook and forwarding put above an earlier message.
	quotedHeader = regexp.MustCompile(`^\*?(?:(From|Von|De|发件人|寄件者)|(Sent|Date|Gesendet|Datum|Envoyé|发送时间|发送日期|日期|时间|寄件日期)|To|Cc|Subject|Importance|An|Betreff|À|Objet|收件人|收件者|抄送|主\s*[题旨])\*?\s?[:：]\*?\s*(.*)`)
)

type bodyLine struct {
	start, end int
	text       string // without the marks of quoting
	depth      int
}

// markQuotes finds the earlier messages in some bytes of d, its body, and puts each under a
// heading that says whose words they are.
func markQuotes(d *content.Document, start, end int) {
	var lines []bodyLine
	around := d.Blocks.Sweep()
	for raw := range strings.Lines(d.Text[start:end]) {
		l := bodyLine{start: start, end: start + len(strings.TrimRight(raw, "\n")), text: strings.TrimSpace(strings.TrimLeft(raw, "> "))}
		if start += len(raw); strings.HasPrefix(raw, ">") {
			l.depth = strings.Count(raw[:len(raw)-len(strings.TrimLeft(raw, "> "))], ">")
		}
		for _, b := range around(l.start, l.end) {
			if b.Kind == structure.Quote {
				l.depth++
			}
		}
		if l.text != "" {
			lines = append(lines, l)
		}
	}
	var quotes, parts structure.Blocks
	authors := map[int]structure.Block{} // by depth; at 0, there is none until an earlier message's headers
	for i, open := 0, false; i < len(lines); i++ {
		l := lines[i]
		if by, n := headersAt(lines[i:]); n > 0 {
			authors[l.depth], open, i = by, false, i+n-1
			continue
		}
		if i > 0 && l.depth != lines[i-1].depth {
			if by, ok := attribution(lines[:i]); ok && l.depth > lines[i-1].depth {
				authors[l.depth] = by
			}
			open = false
		}
		by, named := authors[l.depth]
		if l.depth == 0 && !named {
			continue
		} else if !open {
			by.Kind, by.Start, open = structure.Quote, l.start, true
			quotes = append(quotes, by)
		}
		quotes[len(quotes)-1].End = l.end
	}
	for _, q := range quotes {
		q.Name = strings.TrimSuffix("Quoted from "+cmp.Or(q.Name, "an earlier message")+", "+q.Date, ", ")
		parts = append(parts, q)
	}
	d.Divide(parts)
	for _, b := range d.Blocks {
		if b.Kind != structure.Quote || b.Start >= end {
			quotes = append(quotes, b)
		}
	}
	d.Blocks = quotes.Sorted()
}

// headersAt returns the author and date of an earlier message whose headers open some lines, and how many those are.
func headersAt(lines []bodyLine) (by structure.Block, n int) {
	for ; n < min(len(lines), 12); n++ {
		m := quotedHeader.FindStringSubmatch(lines[n].text)
		if m == nil || n == 0 && m[1] == "" {
			break
		} else if m[1] != "" {
			by.Name = authorIn(m[3])
		} else if m[2] != "" {
			by.Date = m[3]
		}
	}
	// An itinerary has "From:", "To:" and "Date:" too, but no address or subject.
	if by.Date == "" || len(by.Name)+len(by.Date) > content.MaxHeading/2 || n < 4 && !strings.Contains(lines[0].text, "@") {
		return by, 0
	}
	return by, n
}

// attribution reads the last of some lines, or the last two if it was wrapped, as "On DATE, AUTHOR wrote:".
func attribution(above []bodyLine) (structure.Block, bool) {
	last := above[len(above)-1].text
	tries := []string{last}
	if len(above) > 1 && !dateFirst.MatchString(last) {
		tries = []string{strings.ReplaceAll(above[len(above)-2].text+" "+last, "< ", "<"), last}
	}
	for _, s := range tries {
		if m := dateFirst.FindStringSubmatch(address.ReplaceAllString(s, "")); m != nil && len(s) < content.MaxHeading {
			return structure.Block{Name: cmp.Or(authorIn(m[2]+m[3]), authorIn(address.FindString(s))), Date: m[1]}, true
		}
	}
	m := dateLast.FindStringSubmatch(address.ReplaceAllString(last, ""))
	if m == nil || len(last) > content.MaxHeading {
		return structure.Block{}, false
	}
	return structure.Block{Name: cmp.Or(authorIn(m[1]), authorIn(address.FindString(last))), Date: m[2] + m[3]}, true
}

// authorIn returns the name in "Name <address>", or else the address.
func authorIn(s string) string {
	return cmp.Or(strings.Trim(address.ReplaceAllString(s, ""), ` "'“”`), address.ReplaceAllString(s, "$1"))
}
