package text

import (
	"cmp"
	"regexp"
	"strings"
)

const boxes, ticked = "☒☑☐□", "☒☑"

var (
	withBoxes = regexp.MustCompile(`[^|\n]*[☒☑☐][^|\n]*`) // a line or a cell; □ alone is a bullet
	box       = regexp.MustCompile(`[` + boxes + `]`)
)

// BoxesInWords says which choices are ticked and which are not, since models misread the signs:
// "Heat: ☐ gas ☒ oil" becomes "Heat: oil (ticked); not gas".
func BoxesInWords(s string) string {
	if !strings.ContainsAny(s, boxes) {
		return s
	}
	yes, no, none := " (ticked)", "not ", "ticked"
	if Chinese(s) {
		yes, no, none = "（已勾选）", "未选", "此项"
	}
	return withBoxes.ReplaceAllStringFunc(s, func(line string) string {
		signs, labels := box.FindAllString(line, -1), box.Split(line, -1)
		lead := labels[0]
		if last := len(labels) - 1; strings.Trim(labels[last], " .。") != "" {
			labels = labels[1:]
		} else if i := strings.LastIndexAny(lead, ":："); i >= 0 && len(signs) > 1 { // each box follows its label
			lead, labels[0] = lead[:i]+": ", strings.TrimLeft(lead[i:], ":：")
		} else {
			lead = ""
		}
		var chosen, others []string
		for i, sign := range signs {
			if label := strings.Trim(labels[i], " ,;/，；、"); strings.Contains(ticked, sign) {
				chosen = append(chosen, label+yes)
			} else {
				others = append(others, no+cmp.Or(label, none))
			}
		}
		return lead + strings.Join(append(chosen, others...), "; ")
	})
}
