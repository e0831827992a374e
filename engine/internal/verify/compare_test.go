package verify

import "testing"

func TestCompare(t *testing.T) {
	for _, c := range [][3]string{
		{"Which opened first, Mill or Dock?", "Mill = 9 April 1921; Dock = 10 April 1858", "Dock"},
		{"Which opened first, Mill or Dock?", "Mill = April 9, 1921; Dock = 2 May 1921", "Mill"},
		{"Which opened first, Mill or Dock?", "Mill = 1921; Dock = 2 May 1921", ""},
		{"Who is younger, Ann or Bo?", "Ann = 1981; Bo = 1919", "Ann"},
		{"Who is younger, Ann or Bo?", "Ann = 81; Bo = 19", "Bo"},
		{"Which came out more recently, The First or Last Call?", "The First = 2001; Last Call = 1999", "The First"},
		{"Who ruled longer, Ann or Bo?", "Ann = 1840 to 1914; Bo = 1946 – 2018", "Ann"},
		{"Is Mill or Dock cheaper?", "Mill = £9,000; Dock = £950", "Dock"},
		{"Is Mill or Dock longer?", "Mill = 3 km; Dock = 900 m", ""},
		{"Is Mill or Dock longer?", "Mill = unknown; Dock = 900 m", ""},
		{"Is Mill or Dock longer?", "Pier = 1 m; Dock = 900 m", ""},
		{"Is Mill or Dock blue?", "Mill = 1; Dock = 2", ""},
		{"东仓和西仓哪个更大？", "东仓 = 38万; 西仓 = 90000", "东仓"},
	} {
		if got := Compare(c[0], c[1]); got != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestWhetherOneSideIsEarlier(t *testing.T) {
	const values = "Mill = 1921; Old Dock = 1858"
	for question, want := range map[string]string{
		"Was Mill built before Old Dock?":       "no",
		"Did Mill open after Old Dock?":         "yes",
		"Is Old Dock older than Mill?":          "yes",
		"Was Mill or Old Dock built earlier?":   "",
		"Did Mill or Old Dock open after 1900?": "",
	} {
		if got := Whether(question, Compare(question, values)); got != want {
			t.Errorf("%s: got %q, want %q", question, got, want)
		}
	}
}
