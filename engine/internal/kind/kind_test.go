package kind

import "testing"

func TestOf(t *testing.T) {
	for want, questions := range map[Kind][]string{
		Fact: {"Who cuts the hedge?", "rent?", "is the gate locked", "How much is the rent?", "How long does the lease run?", "Which company insures the van?",
			"Which bus goes there?", "Who wrote the summary of the trial?", "the first frost of the year usually falls in", "租金是多少", "天气怎么样？", "这座桥被称为什么？", "Wer wartet sie"},
		Keywords:    {"ERR-0417", "pump seal torque", "total rent", "茶苗 越冬", "Kündigungsfrist"},
		Summary:     {"Summarise the lease", "Could you please summarize lease.txt?", "Give me a short overview of the manual", "請總結一下這份合同", "这份合同的主要内容是什么？"},
		Procedure:   {"How do I replace the seal?", "how to prime it", "What are the steps to drain the tank?", "如何更换密封圈？", "密封圈怎么换"},
		Explanation: {"Why is the well not used?", "How does the tank fill?", "Explain the notice period", "为什么不能用井水？", "水箱是如何补水的？"},
		Collection:  {"How many rows are overdue?", "Which contracts allow pets?", "Which of our supplier contracts end in May?", "List all tenants", "What is the total of the invoices?", "哪些合同允许转租？", "有几份合同？"},
	} {
		for _, q := range questions {
			if got := Of(q); got != want {
				t.Errorf("%q is %s, want %s", q, got, want)
			}
		}
	}
}

func TestSubject(t *testing.T) {
	for question, want := range map[string]string{
		"Summarise the lease, please.": "lease", "Summarize this document": "", "请总结一下《茶苗养护》": "茶苗养护", "这份合同的主要内容是什么？": "合同",
	} {
		if got := Subject(question); got != want {
			t.Errorf("%q is about %q, want %q", question, got, want)
		}
	}
}
