package engine

import (
	"fmt"

	"github.com/gloss/gloss/internal/text"
)

// refuse says that nothing was found, and how much was not there to be found.
func (a *Answer) refuse(passages int) {
	a.Verdict = NotFound
	refusal, empty := "No answer was found in the passages that were read. The documents may still hold one.", "No indexed text is within this scope."
	unread := " %d files in scope were unread, in whole or in part; `gloss status --unread` says why."
	if a.Unread == 1 {
		unread = " %d file in scope was unread, in whole or in part; `gloss status --unread` says why."
	}
	if text.Chinese(a.Question) {
		refusal, empty = "在读过的段落中没有找到答案。这不代表文档中一定没有。", "该范围内没有已索引的文本。"
		unread = "范围内有 %d 个文件未能读取或只读取了一部分，原因见 `gloss status --unread`。"
	}
	if a.Text = refusal; passages == 0 {
		a.Text = empty
	}
	if a.Unread > 0 {
		a.Text += fmt.Sprintf(unread, a.Unread)
	}
}
