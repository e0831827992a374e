package extract

// A Reason is a kind of cause for leaving input unread.
type Reason string

// The reasons. They are stored in indexes and printed as JSON.
const (
	Unsupported Reason = "unsupported"
	TooLarge    Reason = "too_large"
	Binary      Reason = "binary"
	BadEncoding Reason = "encoding"
	BadRecord   Reason = "bad_record"
)

// A Problem is a file, or a part of one, that was not read.
type Problem struct {
	Reason Reason
	Detail string // the cause and the remedy
}
