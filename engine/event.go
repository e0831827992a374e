package engine

// Event is one item of a request's progress. A request's events arrive in order,
// one at a time, and the request waits for its listener.
type Event struct {
	// Stage names the work that has begun or moved on. For a question it is one
	// of its cost's stages; for the index, "reading", "indexing", "embedding",
	// "linking", "checking", "rewriting", "packing" or "unpacking"; for a model,
	// "downloading", "verifying", "converting" or "loading"; and "waiting"
	// while another process holds a lock. The names may change.
	Stage string `json:"stage,omitempty"`
	// Subject is the file or model that is being worked on.
	Subject string `json:"subject,omitempty"`
	// Done and Total count files, passages or bytes. Total is 0 if unknown.
	Done  int64 `json:"done,omitempty"`
	Total int64 `json:"total,omitempty"`
	// Part and Parts count within the file, such as its pages, when that is long work.
	Part  int `json:"part,omitempty"`
	Parts int `json:"parts,omitempty"`
	// Step, if set, is the current round after the stage has added to it.
	Step *Step `json:"step,omitempty"`
	// Rewrite, if set, is a follow-up as it will be asked.
	Rewrite string `json:"rewrite,omitempty"`
	// Notice, if set, is something that the user should be told.
	Notice string `json:"notice,omitempty"`
}
