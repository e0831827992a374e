package engine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/internal/text"
)

// wording is what Gloss says in its own voice, beside an answer or in place of one.
type wording struct {
	refusal, empty, unnamed, keywords, late, tooLate, ambiguous, read, each, unreadFile, unreadFiles string
	relations                                                                                        map[string]string
}

var (
	inEnglish = wording{
		refusal:   "No answer was found in the passages that were read. The documents may still hold one.",
		empty:     "No indexed text is within this scope.",
		unnamed:   "No document by that name was found. Give its title or file name, or choose it with --in.",
		tooLate:   "The time ran out before any passage was found.",
		keywords:  "These passages match those words. Ask a question to get an answer.",
		late:      "The time ran out before there was a checked answer. These passages are the likeliest to hold one.",
		ambiguous: "The answer depends on which document is meant.",
		relations: map[string]string{
			step.Disagrees: "Another passage says otherwise.",
			step.Referred:  "The evidence refers to another clause.",
			step.Amendment: "There is an amendment.",
			step.Amended:   "The amended document has its own wording.",
			step.Candidate: "At least %d documents have such a passage. Name the party, choose a file with --in, or ask them all with --each. Among them:",
		},
		read:        "Gloss read %d of the %d passages in scope, from %d of %d documents, so this is no count or full list.",
		each:        " `gloss ask --each` puts a question to every document.",
		unreadFile:  " %d file in scope was unread, in whole or in part; `gloss status --unread` says why.",
		unreadFiles: " %d files in scope were unread, in whole or in part; `gloss status --unread` says why.",
	}
	inChinese = wording{
		refusal:   "在读过的段落中没有找到答案。这不代表文档中一定没有。",
		empty:     "该范围内没有已索引的文本。",
		unnamed:   "没有找到这份文档。请给出它的标题或文件名，或用 --in 指定。",
		tooLate:   "时间已到，还没有找到任何段落。",
		keywords:  "以下段落与这些词相符。如需答案，请提一个问题。",
		late:      "时间已到，还没有得出经过核对的答案。以下段落最可能含有答案。",
		ambiguous: "答案取决于指的是哪一份文档。",
		relations: map[string]string{
			step.Disagrees: "另有段落的说法不同。",
			step.Referred:  "证据还提到了其他条款。",
			step.Amendment: "该文档有修订。",
			step.Amended:   "被修订的文档原文如下。",
			step.Candidate: "至少有 %d 份文档含有类似的段落。请指明当事人，用 --in 选择文件，或用 --each 逐一提问。其中包括：",
		},
		read:        "范围内共有 %[2]d 个段落（%[4]d 份文档），Gloss 只读了其中 %[1]d 个（%[3]d 份文档），因此这不是完整的统计或清单。",
		each:        "`gloss ask --each` 可以对每份文档逐一提问。",
		unreadFile:  "范围内有 %d 个文件未能读取或只读取了一部分，原因见 `gloss status --unread`。",
		unreadFiles: "范围内有 %d 个文件未能读取或只读取了一部分，原因见 `gloss status --unread`。",
	}
)

// frame refuses if there is no text, introduces the quotes that are not evidence, and
// says how much was not read where that matters.
func (a *Answer) frame(empty, ambiguous bool) {
	w, c, k := inEnglish, a.Coverage, kind.Kind(a.Kind)
	if text.Chinese(a.Question) {
		w = inChinese
	}
	if a.Text == "" {
		a.Verdict = NotFound
	}
	switch {
	case empty:
		a.Text = w.empty
	case a.OutOfTime:
		if a.Text, a.Sentences = w.late, []Sentence{}; len(a.Citations) == 0 {
			a.Text = w.tooLate
		}
		return
	case k == kind.Summary && c.PassagesRead == 0:
		a.Text = w.unnamed
	case ambiguous:
		a.Text = w.ambiguous
	case a.Verdict == NotFound:
		a.Text = w.refusal
	case k == kind.Keywords:
		a.Text, a.Sentences = w.keywords, []Sentence{}
	}
	said := ""
	for i, citation := range a.Citations {
		if citation.Relation != said {
			said = citation.Relation
			a.Text += "\n" + strings.ReplaceAll(w.relations[said], "%d", strconv.Itoa(a.Candidates)) + " "
		}
		if said != "" {
			a.Text += fmt.Sprintf("[%d]", i+1)
		}
	}
	if k == kind.Collection && c.PassagesRead < c.Passages {
		if a.Text += "\n" + fmt.Sprintf(w.read, c.PassagesRead, c.Passages, c.DocumentsRead, c.Documents); c.Documents > 1 {
			a.Text += w.each
		}
	}
	if a.Unread == 0 || a.Verdict != NotFound && k != kind.Collection {
		return
	}
	if a.Unread == 1 {
		w.unreadFiles = w.unreadFile
	}
	a.Text += fmt.Sprintf(w.unreadFiles, a.Unread)
}
