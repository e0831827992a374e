// Package verify is the one gate: Decide is the only source of a verdict.
package verify

import (
	"math"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
)

// Verdict is what the gate found.
type Verdict string

// The verdicts.
const (
	Supported    Verdict = "supported"
	Unsupported  Verdict = "unsupported"
	Contradicted Verdict = "contradicted"
	Unchecked    Verdict = "unchecked"
	NotFound     Verdict = "not_found"
)

// Basis is how a claim follows from its evidence. Each has a calibration of its own.
type Basis string

// The bases.
const (
	Entailed Basis = "entailed" // an answer that the generator read out of the evidence
	Inferred Basis = "inferred" // a yes or no that it drew from the evidence
	Provided Basis = "provided" // either, from the clause that a screening of a contract chose
	Verbatim Basis = "verbatim" // the evidence itself is the answer
	Absent   Basis = "absent"   // the document has nothing of the sort; the evidence came nearest
	// AbsentInPart is Absent for a document of which only the likeliest part was read.
	AbsentInPart Basis = "absent_in_part"
	Stated       Basis = "stated"   // a sentence that answers no question, as in a draft or a summary
	Queried      Basis = "queried"  // the result of a query over every row of a table
	Computed     Basis = "computed" // the program's own result from other claims
)

// A Claim is what is to be decided.
type Claim struct {
	Basis Basis
	// Answer is in few words, and Text is the sentence that gives it.
	Question, Answer, Text string
	// Rests is the evidence. Decide finds a Stated claim's own among the passages that were Read.
	Rests []evidence.Sentence
	// Key, if set, is the part of a long Rests that decides the claim.
	Key  []evidence.Sentence
	Read []*evidence.Passage
	// About lists the documents that the question is about, or is nil if it names none.
	About []int64
	// Signals are the checks that reading has made already.
	Signals calibration.Checks
	// From holds what a Computed claim was computed from.
	From []Decision
	// Query is what gave a Queried claim.
	Query Query
	// Partial says that the question takes all of some rows or documents, and the evidence is a few.
	Partial bool
}

// A Query is a computation over a table.
type Query struct {
	Columns, Words string
	// Tied says that other rows rank the same as those that it took.
	Tied bool
}

// A Decision is a claim with its verdict.
type Decision struct {
	Claim
	Verdict Verdict
	Support float64 // NaN if unknown
	Checks  calibration.Checks
	// Cause says why it is not supported, and Missing what the source lacks, if that is the cause.
	Cause   Cause
	Missing string
	// Fit weighed the checks, if it came to that.
	Fit *calibration.Fit
}

// Undecided is a claim that no gate has seen.
func Undecided(c Claim) Decision { return Decision{Claim: c, Verdict: Unchecked, Support: math.NaN()} }

// Written reports whether the generator wrote the claim as an answer.
func (c Claim) Written() bool {
	return c.Basis == Entailed || c.Basis == Inferred || c.Basis == Provided
}

// Denies reports whether the claim is that a document lacks something.
func (c Claim) Denies() bool { return c.Basis == Absent || c.Basis == AbsentInPart }

// Stands reports whether a claim may be shown as an answer.
func (d Decision) Stands() bool { return d.Verdict == Supported || d.Verdict == Unchecked }

// Cause is why a claim is not supported, in words that follow "because".
type Cause string

// The causes.
const (
	NoEvidence    Cause = "no passage speaks of this"
	OtherDocument Cause = "its evidence is in another document than the question names"
	NotInSource   Cause = "the source does not say" // and then what is Missing
	SaysOtherwise Cause = "the source says otherwise"
	NotComputed   Cause = "it takes every row or document to answer, and that is not computed"
	OtherQuestion Cause = "the source speaks of something else than was asked"
	NotConfirmed  Cause = "the source, read alone, does not say so"
	Doubted       Cause = "the checks, taken together, are not sure enough"
	NoVerdict     Cause = "the generator's check gave neither a yes nor a no"
	NotJudged     Cause = "the judge did not read it"
	Tied          Cause = "several rows rank the same"
	OtherQuery    Cause = "what was computed may not be what was asked"
	PartFailed    Cause = "a value that it rests on was not confirmed"
)

// Reason words the cause.
func (d Decision) Reason() string {
	if d.Missing != "" && d.Cause == NotInSource {
		return string(d.Cause) + " " + d.Missing
	}
	return string(d.Cause)
}
