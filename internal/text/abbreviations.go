package text

import "strings"

var (
	// leading abbreviations stand before something, so they end no sentence.
	leading = set(`Dr Mr Mrs Ms Mx Prof Rev Hon Gen Col Lt Sgt Capt Maj Adm Gov Sen Rep Pres Fr Hr Mme Mlle Sra
		Messrs Mt Ft vs v e.g i.e E.g I.e cf Cf viz z.B d.h bzw vgl sog ggf`)
	// counting abbreviations, in lower case, stand before a number.
	counting = set(`no nos nr fig figs vol vols pp art sec sect ch chap para eq ref tab abs approx ca est max min op
		ext tel ver rev stat jan feb mar apr jun jul aug sep sept oct nov dec`)
	// trailing abbreviations may or may not end a sentence.
	trailing = set(`etc al Inc Ltd Co Corp Bros Jr Sr St Ave Rd Blvd Dept Univ Esq Fed Civ Supp Cir Ct approx incl excl resp usw`)
	// openers are words that, capitalised, seldom do anything but open a sentence.
	openers = set(`The A An He She It They We You I This That These Those There His Her Its Their Our In On At
		As If When While After Before However But For From With Since Then Although What Who Why How Do Each See`)
)

func set(words string) map[string]bool {
	m := map[string]bool{}
	for _, w := range strings.Fields(words) {
		m[w] = true
	}
	return m
}
