package engine

import "cmp"

// Answer is the result of a question, found or not.
type Answer struct {
	Question string `json:"question"`
	// Rewrite is the question as it was asked of the documents, if the history changed it.
	Rewrite string `json:"rewrite,omitempty"`
	// Kind is how the question was taken: "fact", "explanation", "procedure",
	// "summary", "collection" or "keywords". More may be added.
	Kind string `json:"kind"`
	// Answer is the short answer. It is empty unless the verdict is Supported or
	// Unchecked.
	Answer string `json:"answer"`
	// Guess is the best try whatever the verdict. It is for scoring, not for showing.
	Guess string `json:"guess"`
	// Draft, in a refusal, is what the generator would have answered. It is unconfirmed, and
	// must be marked so wherever it is shown.
	Draft string `json:"draft,omitempty"`
	// Text is what a person reads: the sentences that stand, each followed by the
	// numbers of its Citations, or else a refusal with what came nearest.
	Text string `json:"text"`
	// Verdict is NotFound if no sentence stands.
	Verdict Verdict `json:"verdict"`
	// OutOfTime is set if the budget ran out first. Citations are then the likeliest passages.
	OutOfTime bool `json:"out_of_time,omitempty"`
	// Support is a probability, or nil if it is unknown.
	Support *float64 `json:"support"`
	// Calibration says what Support rests on. It is nil if the generator checked nothing.
	Calibration *Calibration `json:"calibration,omitempty"`
	// Computation is set if the answer, or a refusal's draft, was computed over a table.
	Computation *Computation `json:"computation,omitempty"`
	// Candidates counts the documents that the question may mean, if they were made from
	// one template and it names none of them. Citations holds the first few.
	Candidates int `json:"candidates,omitempty"`
	// Sentences holds all that the generator wrote, the failed ones too.
	Sentences []Sentence `json:"sentences"`
	Citations []Citation `json:"citations"`
	Steps     []Step     `json:"steps"`
	// Transcript is what the generator wrote and was told, under a paper's strategy.
	Transcript string `json:"transcript,omitempty"`
	// Votes counts the branches of "deep" that gave each normalised answer.
	Votes    map[string]int `json:"votes,omitempty"`
	Cost     Cost           `json:"cost"`
	Coverage Coverage       `json:"coverage"`
	// Unread counts the files in scope that were skipped, or read only in part.
	Unread int `json:"unread"`
	// Model is the generator's name, and Backend says where it ran.
	Model   string `json:"model"`
	Backend string `json:"backend"`
}

// Computation says what was computed over the rows of tables.
type Computation struct {
	// Words are such as "the sum of Amount, where Category is “Travel”".
	Words  string   `json:"words"`
	Tables []string `json:"tables"`
	// Rows counts those that it used, of which the first 20 are cited. Unread counts those that it
	// left out for a cell that could not be read, and Hidden the used ones that their sheet hides.
	Rows   int `json:"rows"`
	Unread int `json:"unread"`
	Hidden int `json:"hidden"`
}

// Turn returns the answer as a later question's History holds it.
func (a *Answer) Turn() Turn { return Turn{cmp.Or(a.Rewrite, a.Question), a.Text} }

// Coverage says how much of the scope was read for an answer. The size of a
// retrieval server's corpus is unknown, and 0.
type Coverage struct {
	PassagesRead  int `json:"passages_read"`
	Passages      int `json:"passages"`
	DocumentsRead int `json:"documents_read"`
	Documents     int `json:"documents"`
}
