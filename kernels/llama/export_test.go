package llama

// Added reports whether a token is a control token or an added tag.
func (m *Model) Added(token int32) bool { return m.weights.Added(token) }
