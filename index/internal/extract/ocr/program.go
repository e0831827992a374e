// Package ocr reads the words in pictures with the Tesseract program, if it is installed.
package ocr

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
)

const (
	program     = "tesseract"
	defaultLang = "eng"
)

var langSyntax = regexp.MustCompile(`^(?:script/)?[A-Za-z][A-Za-z0-9_-]{1,39}$`)

// CheckLang returns an error unless lang is empty or has the form of Tesseract's
// languages, such as "eng+chi_sim". They need not be installed.
func CheckLang(lang string) error {
	for name := range strings.SplitSeq(lang, "+") {
		if lang != "" && !langSyntax.MatchString(name) {
			return fmt.Errorf("%q is not a list of OCR languages; use Tesseract's names, such as eng, deu or eng+chi_sim", lang)
		}
	}
	return nil
}

// Installed returns a fingerprint of Tesseract and its languages, or "" if it is
// missing. When that changes, files that needed OCR are worth another try.
func Installed() string {
	path, err := exec.LookPath(program)
	if err != nil {
		return ""
	}
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	langs, err := languages(path)
	if err != nil {
		return ""
	}
	sum := sha256.Sum256(fmt.Appendln(nil, info.Size(), info.ModTime().Unix(), langs))
	return fmt.Sprintf("%x", sum[:8])
}

func languages(path string) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	out, err := run(ctx, path, nil, "--list-langs")
	_, list, _ := strings.Cut(out, "\n")
	return slices.Sorted(strings.FieldsSeq(list)), err
}

// ready holds the programs and languages that were found to be installed.
var ready sync.Map

// Check returns what stands in the way of reading pictures in some languages, or nil.
// The cause is a clause, to follow one that names the pictures.
func Check(lang string) *content.Problem {
	if err := CheckLang(lang); err != nil {
		return &content.Problem{Reason: content.NeedsOCR, Cause: fmt.Sprintf("%q names no OCR language", lang), Remedy: "add it again with --ocr-lang and Tesseract's names, such as eng+chi_sim"}
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return &content.Problem{Reason: content.NeedsOCR, Cause: "Tesseract is not installed", Remedy: "install it (`apt install tesseract-ocr` or `brew install tesseract`) and run `gloss sync`"}
	}
	key := [2]string{path, lang}
	if _, ok := ready.Load(key); ok {
		return nil
	}
	have, err := languages(path)
	if err != nil {
		return &content.Problem{Reason: content.NeedsOCR, Cause: fmt.Sprintf("Tesseract does not start (%v)", err), Remedy: "install it again and run `gloss sync`"}
	}
	for name := range strings.SplitSeq(orDefault(lang), "+") {
		if !slices.Contains(have, name) {
			pkg := strings.ToLower(strings.NewReplacer("_", "-", "/", "-").Replace(name))
			return &content.Problem{Reason: content.NeedsOCR, Cause: "Tesseract lacks the language " + name, Remedy: fmt.Sprintf(
				"install it (`apt install tesseract-ocr-%s` or `brew install tesseract-lang`) and run `gloss sync`, or choose with --ocr-lang from: %s",
				pkg, strings.Join(slices.DeleteFunc(have, func(l string) bool { return l == "osd" }), ", "))}
		}
	}
	ready.Store(key, true)
	return nil
}

func orDefault(lang string) string {
	if lang == "" {
		return defaultLang
	}
	return lang
}

// run keeps Tesseract in our process group, so that it is killed with us.
func run(ctx context.Context, path string, input []byte, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, path, args...)
	// Its threads spin, and make it many times slower on a busy machine.
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(input), &stderr, time.Second
	out, err := cmd.Output()
	if said := strings.TrimSpace(stderr.String()); err != nil && said != "" {
		err = fmt.Errorf("%w: %.200s", err, said[strings.LastIndexByte(said, '\n')+1:])
	}
	return string(out), err
}
