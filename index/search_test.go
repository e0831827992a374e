package index

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
)

func TestKeywordScoreIsBM25(t *testing.T) {
	// With their one-word titles, the passages have 4, 6 and 2 terms.
	f := newFixture(t, map[string]string{"a.txt": "pump pump seal", "b.txt": "pump valve valve valve valve", "c.txt": "seal"})
	f.add()
	idf := math.Log(1 + (3-2+0.5)/(2+0.5))
	hits := f.search("pumps", Keyword)
	for i, want := range []float64{idf * 2 * 2.2 / (2 + 1.2), idf * 2.2 / (1 + 1.2*(0.25+0.75*6/4))} {
		if math.Abs(hits[i].Score-want) > 1e-9 {
			t.Errorf("score %d is %v, want %v", i, hits[i].Score, want)
		}
	}
}

func TestExactIdentifiersRankFirst(t *testing.T) {
	decoys := map[string]string{
		"ERR-0417": "ERR-0471 err 0417", "v2.10.3": "v2.3.10 v2.10.30", "12(b)(6)": "6(b)(12) 12(b)", "C++": "C C#",
		"etc/pump.conf": "etc/conf.pump pump conf", "max_open_files": "max open files",
	}
	var corpus strings.Builder
	for id, decoy := range decoys {
		corpus.WriteString(record(id, "Notes", strings.Repeat("Other matters fill this page. ", 20)+"See /"+id+", too."))
		corpus.WriteString(record("not "+id, decoy, "What does "+decoy+" mean? "+decoy))
	}
	f := newFixture(t, map[string]string{"c.jsonl": corpus.String()})
	f.add()
	for id := range decoys {
		for _, query := range []string{id, `"` + id + `"`, "What does " + id + " mean?"} {
			for _, mode := range []Mode{Keyword, Hybrid} {
				if got := f.search(query, mode)[0].DocID; got != id {
					t.Errorf("mode %d: %q finds %q first", mode, query, got)
				}
			}
		}
	}
	for _, query := range []string{`"open`, "a AND (b", "title:*~^", `\`, "-+", "' OR 1=1 --", "\xff\x00", strings.Repeat("pump ", 3000)} {
		f.search(query, Hybrid)
	}
	for query, advice := range map[string]string{" \n": "empty", strings.Repeat("x", maxQueryBytes+1): "shorten"} {
		_, err := f.all().Search(t.Context(), Query{Text: query})
		wantError(t, err, advice)
	}
}

func TestKeywordsInAnyScript(t *testing.T) {
	cases := map[string]string{
		"证据质量": "本指南按照证据质量分级", "東京": "私は東京に住んでいます", "ภาษา": "ฉันเรียนภาษาไทยทุกวัน", "서울": "나는 서울에서 살아요",
		"4210": "型号４２１０", "cafe": "Meet at the Café.", "НАСОС": "Это насос.", "हिन्दी": "मैं हिन्दी बोलता हूँ",
		"證據": "本指南按照证据质量分级", "软件开发": "這是軟件開發手冊", "ERR-9": "错误ERR-9表示过热", "The Who": "A song by The Who.",
	}
	corpus := record("decoy", "x", "质证量据 京東")
	for query, text := range cases {
		corpus += record(query, "x", text)
	}
	f := newFixture(t, map[string]string{"c.jsonl": corpus})
	f.add()
	for query, text := range cases {
		if hits := f.search(query, Keyword); len(hits) == 0 || hits[0].Text != text {
			t.Errorf("%q finds %+v", query, hits)
		}
	}
}

func TestScopeFiltersBeforeRanking(t *testing.T) {
	var strong strings.Builder
	for i := range 2000 {
		strong.WriteString(record(fmt.Sprint(i), "Pump seal", fmt.Sprintln("pump seal", word(i%13), word(20+i%47), word(i))))
	}
	f := newFixture(t, map[string]string{"b2/strong.jsonl": strong.String()})
	for i := range 3 {
		f.write(fmt.Sprintf("b/%d.txt", i), "A long note that only once and in passing names the pump, "+word(i))
	}
	f.Index = f.open(f.dir, Options{Embedder: f.embedder, GraphThreshold: 100})
	f.add()
	view := f.View(Scope{In: []string{f.doc("b") + "/"}})
	for _, mode := range modes {
		hits, err := view.Search(t.Context(), Query{Text: "pump seal", K: 5, Mode: mode})
		must(t, err)
		if len(hits) != 3 || hits[2].Path != f.doc("b/"+hits[2].Title+".txt") {
			t.Errorf("mode %d: got %+v", mode, hits)
		}
	}
	if c, err := view.Count(t.Context()); c != (Counts{3, 3, 3, 3}) {
		t.Errorf("counts are %+v, %v", c, err)
	}
	_, err := view.Document(t.Context(), f.doc("b2/strong.jsonl"), "1")
	wantError(t, err, "not an indexed file")
	_, err = f.View(Scope{In: []string{f.doc("b"), f.doc("b2/str")}}).Search(t.Context(), Query{Text: "pump"})
	wantError(t, err, "nothing is indexed in")

	query := Query{Text: fmt.Sprintln("pump seal", word(1234%13), word(20+1234%47), word(1234)), K: 1, Mode: Vector}
	viaGraph, err := f.all().Search(t.Context(), query)
	must(t, err)
	if f.vectors.latest.graph.graph == nil {
		t.Error("the graph was not used")
	}
	must(t, os.Truncate(f.path(graphFile), 5000))
	viaScan, err := f.all().Search(t.Context(), query)
	must(t, err)
	if f.vectors.latest.graph.graph != nil || viaGraph[0].Score != viaScan[0].Score {
		t.Errorf("the graph gives %+v and the scan, after damage to it, %+v", viaGraph, viaScan)
	}
}

func TestHybridJoinsBothRankings(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "pump", "b.txt": "valve"})
	f.add()
	hits := f.search("pump", Hybrid)
	if len(hits) != 2 || hits[0].Score != 2.0/61 || hits[1].Score != 1.0/62 {
		t.Errorf("got %+v", hits)
	}
}

func TestAnExactPhraseRanksFirst(t *testing.T) {
	files := map[string]string{"lease.txt": "Rent, keys, repairs, pets and noise are all dealt with below. Give notice in writing, and then leave the rooms clean. 押金应当全额退还，钥匙交回物业。"}
	for i := range 20 {
		files[fmt.Sprint(i, ".txt")] = "Writing in notice, give notice " + word(i) + "。退还全额押金。"
	}
	f := newFixture(t, files)
	f.add()
	for _, phrase := range []string{"give NOTICE in writing", "全额退还"} {
		if got := f.name(f.search(phrase, Hybrid)[0].Passage); got != "lease.txt" {
			t.Errorf("%q finds %s first", phrase, got)
		}
	}
}

func TestMailAndItsQuotesTakeOnePlace(t *testing.T) {
	const said = "The qqhall is booked for the ninth of June.\n"
	reply := func(own string) string {
		return "Subject: Re: Day out\n\n" + own + "\n\nOn 4 May 2026, Stores wrote:\n> " + said
	}
	f := newFixture(t, map[string]string{"first.eml": "Subject: Day out\n\n" + said, "second.eml": reply("Fine."), "third.eml": reply("Too late.")})
	f.add()
	f.wantFound("qqhall", "first.eml")
	f.remove(f.doc("first.eml"))
	if hits := f.search("qqhall", Keyword); len(hits) != 1 || !strings.Contains(hits[0].Label(), "Quoted from Stores, 4 May 2026") {
		t.Errorf("without the first message: %+v", hits)
	}
}
