package engine

import (
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/text"
)

// wording is what Gloss says in its own voice, beside an answer or in place of one.
type wording struct {
	refusal, empty, unnamed, keywords, late, tooLate, ambiguous, unanswered string
	absent, readOfDocument, readOfScope, notComputed, each                  string
	stop, nearest, draft, otherAnswer, unreadFile, unreadFiles              string
	computed, firstRows, hiddenRows, doubtedResult, notComputable           string
	relations                                                               map[string]string
	causes                                                                  map[verify.Cause]string // where they are not in English
}

func wordingFor(question string) wording {
	if text.Chinese(question) {
		return inChinese
	}
	return inEnglish
}

var (
	inEnglish = wording{
		refusal:        "No answer was found in the passages that were read. The documents may still hold one.",
		empty:          "No indexed text is within this scope.",
		unnamed:        "No document by that name was found. Give its title or file name, or choose it with --in.",
		tooLate:        "The time ran out before any passage was found.",
		keywords:       "These passages match those words. Ask a question to get an answer.",
		late:           "The time ran out before there was a checked answer. These passages are the likeliest to hold one.",
		ambiguous:      "The answer depends on which document is meant.",
		unanswered:     "No answer was found for %s.",
		absent:         "The document has no such clause.",
		readOfDocument: "Gloss searched all of it, and read the likeliest sentences, from %d of its %d passages.",
		readOfScope:    "Gloss read %d of the %d passages in scope, from %d of %d documents.",
		notComputed:    "This takes every row or document to answer. That could not be computed, so this is no count or full list.",
		each:           " `gloss ask --each` puts a question to every document.",
		computed:       "Computed: %s; in %s. Rows used: %d.",
		firstRows:      " The first %d are cited.",
		hiddenRows:     " Hidden in their sheet: %d.",
		doubtedResult:  "A result was computed, but is no answer, because %s.",
		notComputable:  "That cannot be computed from “%s”: %s.",
		stop:           ". ",
		nearest:        "The nearest is %s. It was not enough, because %s.",
		draft:          "Unconfirmed draft, not an answer: “%s”",
		otherAnswer:    "The sources conflict. Another passage says otherwise: %s",
		relations: map[string]string{
			evidence.Referred:  "The evidence refers to another clause.",
			evidence.Amendment: "There is an amendment.",
			evidence.Amended:   "The amended document has its own wording.",
			evidence.LeftOut:   "Rows that were left out, because a cell could not be read: %d.",
			evidence.Matches:   "These passages match those words too.",
			evidence.Candidate: "At least %d documents have such a passage. Name the party, choose a file with --in, or ask them all with --each. Among them:",
		},
		unreadFile:  " %d file in scope was unread, in whole or in part; `gloss status --unread` says why.",
		unreadFiles: " %d files in scope were unread, in whole or in part; `gloss status --unread` says why.",
	}
	inChinese = wording{
		refusal:        "在读过的段落中没有找到答案。这不代表文档中一定没有。",
		empty:          "该范围内没有已索引的文本。",
		unnamed:        "没有找到这份文档。请给出它的标题或文件名，或用 --in 指定。",
		tooLate:        "时间已到，还没有找到任何段落。",
		keywords:       "以下段落与这些词相符。如需答案，请提一个问题。",
		late:           "时间已到，还没有得出经过核对的答案。以下段落最可能含有答案。",
		ambiguous:      "答案取决于指的是哪一份文档。",
		unanswered:     "没有找到关于“%s”的答案。",
		absent:         "该文档没有这样的条款。",
		readOfDocument: "Gloss 检索了全文，并阅读了最相关的句子，出自全部 %[2]d 个段落中的 %[1]d 个。",
		readOfScope:    "范围内共有 %[2]d 个段落（%[4]d 份文档），Gloss 读了其中 %[1]d 个（%[3]d 份文档）。",
		notComputed:    "回答这个问题需要读完每一行或每份文档。Gloss 未能算出结果，因此这不是完整的统计或清单。",
		each:           "`gloss ask --each` 可以对每份文档逐一提问。",
		computed:       "计算方式：%s；来自 %s，共用到 %d 行。",
		firstRows:      "引用的是前 %d 行。",
		hiddenRows:     "其中 %d 行在表中是隐藏的。",
		doubtedResult:  "算出了一个结果，但不能作答，因为%s。",
		notComputable:  "无法用“%s”计算：%s。",
		stop:           "。",
		nearest:        "最接近的是 %s，但不足以作答，因为%s。",
		draft:          "未经确认的草稿，不是答案：“%s”",
		otherAnswer:    "来源互相矛盾。另有段落的说法不同：%s",
		relations: map[string]string{
			evidence.Referred:  "证据还提到了其他条款。",
			evidence.Amendment: "该文档有修订。",
			evidence.Amended:   "被修订的文档原文如下。",
			evidence.LeftOut:   "有 %d 行因单元格无法识别而未计入。",
			evidence.Matches:   "以下段落也与这些词相符。",
			evidence.Candidate: "至少有 %d 份文档含有类似的段落。请指明当事人，用 --in 选择文件，或用 --each 逐一提问。其中包括：",
		},
		causes: map[verify.Cause]string{
			verify.NoEvidence:    "没有段落谈到此事",
			verify.OtherDocument: "证据不在问题所指的文档中",
			verify.NotInSource:   "原文没有提到",
			verify.SaysOtherwise: "原文的说法不同",
			verify.NotComputed:   "需要读完每一行或每份文档才能回答",
			verify.OtherQuestion: "原文说的不是所问的事",
			verify.NotConfirmed:  "单看原文得不出这个答案",
			verify.Doubted:       "各项核对合起来把握不够",
			verify.NoVerdict:     "模型的核对没有给出是或否",
			verify.NotJudged:     "评判模型没有读到它",
			verify.Tied:          "有几行并列",
			verify.OtherQuery:    "所算的未必是所问的",
			verify.PartFailed:    "它所依据的某个值未获确认",
		},
		unreadFile:  "范围内有 %d 个文件未能读取或只读取了一部分，原因见 `gloss status --unread`。",
		unreadFiles: "范围内有 %d 个文件未能读取或只读取了一部分，原因见 `gloss status --unread`。",
	}
)

// reason says why a decision is not supported.
func (w wording) reason(d verify.Decision) string {
	if cause, translated := w.causes[d.Cause]; translated {
		return cause + d.Missing
	}
	return d.Reason()
}
