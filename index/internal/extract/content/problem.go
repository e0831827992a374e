package content

import "fmt"

// A Reason is a kind of cause for leaving input unread.
type Reason string

// The reasons. They are stored in indexes and printed as JSON.
const (
	Unsupported Reason = "unsupported"
	TooLarge    Reason = "too_large"
	Binary      Reason = "binary"
	BadEncoding Reason = "encoding"
	BadRecord   Reason = "bad_record"
	Damaged     Reason = "damaged"
	Locked      Reason = "locked"            // by a password or DRM
	NoText      Reason = "no_text"           // it is empty, or OCR found no words
	NeedsOCR    Reason = "needs_ocr"         // Tesseract, or its data for the language, is missing
	NeedsOffice Reason = "needs_libreoffice" // to convert an old format
	Stopped     Reason = "stopped"           // it took too long or too much memory, or a program failed on it
	Unreadable  Reason = "unreadable"        // the file system refused
	EmptyFolder Reason = "empty_folder"
)

// A Problem is a file, or a part of one, that was not read.
type Problem struct {
	Reason Reason
	Cause  string // as in "pages 2 to 4 are pictures"
	Remedy string // as in "install Tesseract and run `gloss sync`"
}

func (p *Problem) Error() string { return p.Cause + "; " + p.Remedy }

// Result returns the Result of a file of which nothing was read.
func (p *Problem) Result() Result { return Result{Problems: []Problem{*p}} }

// Broken returns the Problem of a file that is no valid example of its format, such as "PDF".
func Broken(format string, err error) *Problem {
	return &Problem{Damaged, fmt.Sprintf("it is damaged, cut short or not a real %s file (%v)", format, err), "get a whole copy, or open it and save it again"}
}

// Protected returns the Problem of a file that needs a password.
func Protected() *Problem {
	return &Problem{Locked, "it is locked with a password", "save a copy without the password, and add that"}
}

// Over returns the Problem of a file that is past a limit, such as "5000 pages".
func Over(format string, args ...any) *Problem {
	return &Problem{TooLarge, "it is over the limit of " + fmt.Sprintf(format, args...), "split it into smaller files"}
}

// The limits on what is inside a file.
const (
	MaxUnpacked = 1 << 30   // bytes, of the parts of an archive that are read
	MaxText     = 256 << 20 // bytes of text made from one file
	MaxNesting  = 8         // files within files
	MaxInner    = 100_000   // those, in all
	MaxPages    = 20_000    // or slides
)
