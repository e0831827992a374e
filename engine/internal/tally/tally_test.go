package tally

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine/internal/envtest"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/index"
)

const orders = `Day,Goods,Weight,Cost (EUR)
2026-01-05,Flour,25 kg,"1,200.50"
2026-01-20,Salt,9 kg,9.00
2026-02-03,flour,10 kg,100.25
2026-02-04,Yeast,10 kg,ask Stores
2026-03-01,Eggs,,
`

// open returns the table in which "salt" is found.
func open(t *testing.T, files map[string]string) *Database {
	t.Helper()
	view := envtest.Index(t, files)
	hits, err := view.Search(t.Context(), index.Query{Text: "salt", Mode: index.Keyword})
	if err != nil {
		t.Fatal(err)
	}
	table, err := Load(t.Context(), view, (&evidence.Passage{Passage: hits[0].Passage}).Sentences()[0])
	if err != nil {
		t.Fatal(err)
	}
	db, err := table.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func summary(t *testing.T, db *Database, sql string) string {
	r, err := db.Run(t.Context(), sql, false)
	if fault := new(*Fault); errors.As(err, fault) {
		return err.Error()
	} else if err != nil {
		return "refused"
	}
	return fmt.Sprintf("%s of %d, %d unread%s", r.Answer, len(r.Rows), len(r.Unread), map[bool]string{true: ", tied"}[r.Tied])
}

func TestQueries(t *testing.T) {
	db := open(t, map[string]string{"orders.csv": orders})
	for sql, want := range map[string]string{
		"SELECT SUM(cost_eur) FROM t":                                                               "€1,309.75 of 4, 1 unread",
		`select sum(cost_eur) as all_of from t where goods = "FLOUR";`:                              "€1,300.75 of 2, 0 unread",
		"SELECT AVG(weight) FROM t":                                                                 "13.5 kg of 5, 0 unread",
		"SELECT COUNT(*) FROM t WHERE cost_eur > 50":                                                "2 of 2, 1 unread",
		"SELECT COUNT(*) / 2 FROM t":                                                                "2.5 of 5, 0 unread",
		"SELECT MAX(weight) FROM t":                                                                 "25 kg of 1, 0 unread",
		"SELECT goods FROM t ORDER BY weight LIMIT 1":                                               "Salt of 1, 0 unread",
		"SELECT goods FROM t WHERE weight = 10 ORDER BY weight LIMIT 1":                             "flour of 1, 0 unread, tied",
		"SELECT goods, COUNT(*) AS k FROM t GROUP BY goods ORDER BY k DESC LIMIT 1":                 "Flour, 2 of 2, 0 unread",
		"SELECT SUBSTR(day, 1, 7), SUM(weight) FROM t WHERE day < '2026-03' GROUP BY 1":             "2026-01, 34 kg; 2026-02, 20 kg of 4, 0 unread",
		"SELECT JULIANDAY(MAX(day)) - JULIANDAY(MIN(day)) FROM t":                                   "55 days of 5, 0 unread",
		"SELECT (SELECT weight FROM t WHERE n = 2) - (SELECT weight FROM t WHERE goods LIKE 'ye%')": "-1 kg of 2, 0 unread",
		"SELECT COUNT(*) FROM t WHERE goods = 'Flower'":                                             "refused",
		"SELECT SUM(goods) FROM t":                                                                  "refused",
		"SELECT SUM(DISTINCT (goods)) FROM t":                                                       "refused",
		"SELECT SUM(wages) FROM t":                                                                  "refused",
		"SELECT 40":                                                                                 "refused",
		"SELECT COUNT(*) FROM t, t":                                                                 "refused",
		"SELECT name FROM sqlite_schema":                                                            "refused",
		"SELECT n FROM t; DELETE FROM t":                                                            "refused",
		"none":                                                                                      "refused",
	} {
		if got := summary(t, db, sql); got != want {
			t.Errorf("%s gave %s, want %s", sql, got, want)
		}
	}
}

func TestWhichRowsCount(t *testing.T) {
	const dated, month = "Day,Goods,Cost\n2026-01-05,Salt,10\n2026-01-06,Oil,20\n", "| Goods | Cost |\n|-|-|\n| Salt | 10 |\n"
	const top, rows = "Goods,Shop,Cost\n", "Salt,Mill,10\nOil,Mill,20\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"a total":             {map[string]string{"a.csv": top + rows + "Total,,30\n"}, "30 of 2, 0 unread"},
		"a total unnamed":     {map[string]string{"a.csv": top + rows + ",,30\n"}, "30 of 2, 0 unread"},
		"a row like a total":  {map[string]string{"a.csv": top + rows + "Tea,Dock,30\n"}, "60 of 3, 0 unread"},
		"subtotals":           {map[string]string{"a.csv": top + rows + "Subtotal,,30\nTea,Dock,5\nSubtotal,,5\nTotal,,35\n"}, "35 of 3, 0 unread"},
		"another file":        {map[string]string{"a.csv": top + rows, "b.md": "| Goods | Shop | Cost |\n|-|-|-|\n| Tea | Dock | 5 |\n", "c.csv": "Goods,Cost\nTea,7\n"}, "35 of 3, 0 unread"},
		"an earlier export":   {map[string]string{"a.csv": dated, "b.csv": dated + "2026-01-09,Tea,5\n"}, "35 of 3, 0 unread"},
		"a copy, or not":      {map[string]string{"a.csv": top + rows, "b.csv": top + rows}, "b.csv: another file has much the same rows, so it may be a copy; choose one with --in"},
		"two months alike":    {map[string]string{"a.md": "# May\n\n" + month + "\n# June\n\n" + month}, "20 of 2, 0 unread"},
		"a statement":         {map[string]string{"a.csv": top + rows + "Margin,,30\nTea,Dock,5\nTotal,,35\n"}, "Cost: its rows do not add up to the table's own totals"},
		"two currencies":      {map[string]string{"a.csv": top + "Salt,Mill,$10\nOil,Mill,€20\n"}, "Cost: its figures are in several units"},
		"an open decimal":     {map[string]string{"a.csv": top + "Salt,Mill,1.250\nOil,Mill,3.400\n"}, "Cost: the mark in 1.250 may part decimals or thousands"},
		"a scale and a debit": {map[string]string{"a.csv": "In thousands\n" + top + "Salt,Mill,$15\nOil,Mill,(2)\n"}, "$13,000 of 2, 0 unread"},
	} {
		if got := summary(t, open(t, c.files), "SELECT SUM(cost) FROM t"); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAChineseNameNeedsNoSpaceBeforeIt(t *testing.T) {
	db := open(t, map[string]string{"a.csv": "品名,金额（万元）\nSalt,1.5\n白糖,2\n"})
	if got := summary(t, db, "SELECT品名, 金额_万元 FROM t ORDER BY金额_万元 DESC LIMIT 1"); got != "白糖, 20,000元 of 1, 0 unread" {
		t.Errorf("got %s", got)
	}
}

func TestAQueryInWords(t *testing.T) {
	db := open(t, map[string]string{"orders.csv": orders})
	for chinese, want := range map[bool]string{
		false: "the number of rows, the sum of Weight, where Goods has “our” and Day ≥ “2026-02”",
		true:  "计数 各行, 合计 Weight，条件是 Goods 包含 “our” 且 Day ≥ “2026-02”",
	} {
		if r, err := db.Run(t.Context(), "SELECT COUNT(*), SUM(weight) FROM t WHERE goods LIKE '%our%' AND day >= '2026-02'", chinese); err != nil || r.Words != want {
			t.Errorf("got %q, %v", r.Words, err)
		}
	}
}

func TestASumTakesEveryRowOfALongTable(t *testing.T) {
	random, sum, n := rand.New(rand.NewPCG(1, 1)), 0, 0
	var table strings.Builder
	table.WriteString("Order,From,Goods,Cost\n")
	for range 3000 { // with rows that are alike, and columns named as words of SQL are
		goods, cost := []string{"Salt", "Oil", "Tea"}[random.IntN(3)], 1+random.IntN(4)
		if fmt.Fprintf(&table, "A,Mill,%s,%d\n", goods, cost); goods == "Tea" {
			sum, n = sum+cost, n+1
		}
	}
	db := open(t, map[string]string{"a.csv": table.String()})
	if got, want := summary(t, db, "SELECT SUM(cost) FROM t WHERE goods = 'tea' AND from_ = 'Mill'"), fmt.Sprintf("%d of %d, 0 unread", sum, n); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if lines := db.table.Columns("tea"); !slices.Contains(lines, "from_ (text): 'Mill'") || !strings.HasPrefix(lines[3], "goods (text): 'Tea'") {
		t.Errorf("the generator is told %q", lines)
	}
}

func FuzzNoQueryChangesTheTable(f *testing.F) {
	pieces := strings.Fields("SELECT FROM t WHERE ( ) , * n cost goods SUM MAX COUNT DISTINCT AS k ORDER GROUP BY LIMIT 1 = / ' 'a' \" ; -- DELETE")
	for seed := range uint64(300) {
		random, sql := rand.New(rand.NewPCG(seed, 1)), "SELECT"
		for range random.IntN(9) {
			sql += " " + pieces[random.IntN(len(pieces))]
		}
		f.Add(sql + []string{"", " FROM t"}[seed%2])
	}
	table := join([][]row{rowsOf("| goods | cost |\n| a | 1 |\n| b | 2 |\n")})
	f.Fuzz(func(t *testing.T, sql string) {
		db, err := table.Open(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		if r, err := db.Run(t.Context(), sql, false); err == nil && (r.Answer == "" || len(r.Rows) == 0) {
			t.Errorf("%q gave %+v", sql, r)
		}
		if got := summary(t, db, "SELECT SUM(cost) FROM t"); got != "3 of 2, 0 unread" {
			t.Errorf("after %q the sum is %s", sql, got)
		}
	})
}

func rowsOf(text string) (rows []row) {
	p := envtest.Passage(text)
	for _, r := range p.Rows() {
		rows = append(rows, row{Row: r, passage: p})
	}
	return rows
}
