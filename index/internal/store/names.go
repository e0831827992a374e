package store

// A Target is the opening passages of a document or section that has a name.
type Target struct {
	First, Last int64
	OneWord     bool // of the name
}

// NameCeilings returns, for each string, the least key of a name that is not below it, or "".
func (t *Tx) NameCeilings(prefixes []string) ([]string, error) {
	return all(t, column[string], `SELECT coalesce((SELECT min(n.key) FROM names n WHERE n.key >= j.value), '')
		FROM json_each(?) j ORDER BY j.key`, asJSON{prefixes})
}

// Targets returns up to n things that a key names in some documents, or with nil in any.
func (t *Tx) Targets(key string, docs []int64, n int) ([]Target, error) {
	return all(t, func(g *Target) []any { return []any{&g.First, &g.Last, &g.OneWord} },
		`SELECT first, last, one_word FROM names
		WHERE key = ? AND (? OR +doc IN (SELECT value FROM json_each(?))) ORDER BY first LIMIT ?`, key, docs == nil, asJSON{docs}, n)
}
