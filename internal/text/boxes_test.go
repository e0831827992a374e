package text

import "testing"

func TestBoxesInWords(t *testing.T) {
	for s, want := range map[string]string{
		"Heat: ☐ gas ☒ oil": "Heat: oil (ticked); not gas",
		"Heat: gas ☐ oil ☑": "Heat: oil (ticked); not gas",
		"☐ Pets\nA bed ☑":   "not Pets\nA bed (ticked)",
		"| Pets | ☐ | ☒ |":  "| Pets |not ticked| (ticked)|",
		"付款方式：□现金 ☑转账":      "付款方式：转账（已勾选）; 未选现金",
		"□ The first thing": "□ The first thing",
	} {
		if got := BoxesInWords(s); got != want {
			t.Errorf("%q gave %q, want %q", s, got, want)
		}
	}
}
