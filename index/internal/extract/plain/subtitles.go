package plain

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

var (
	cueTimes = regexp.MustCompile(`^\s*(?:(\d{1,3}):)?(\d\d?):(\d\d)(?:[.,]\d+)?\s*-->`)
	// dialogue matches a cue of SubStation Alpha: its start, speaker and words.
	dialogue = regexp.MustCompile(`^Dialogue:[^,]*,(\d{1,3}):(\d\d):(\d\d)[^,]*,[^,]*,[^,]*,([^,]*),(?:[^,]*,){4}(.*)`)
	voice    = regexp.MustCompile(`<v(?:\.[^ >]*)? ([^>]+)>`)
	cueStyle = regexp.MustCompile(`</?(?i:[biucv]|font|ruby|lang)(?:[ .][^>]*)?>|<rt>.*?</rt>|<\d[\d:.]+>|\{\\[^}]*\}`)
)

// readSubtitles reads SubRip, WebVTT and SubStation Alpha as their words, each cue at its time.
func readSubtitles(text string) content.Result {
	var b content.Builder
	var shown, before []string // by this cue, and by the last
	var speaker string
	cues, inCue := 0, false
	start := func(m []string) {
		b.Mark(content.Mark{Place: fmt.Sprintf("at %02s:%02s:%s", cmp.Or(m[1], "0"), m[2], m[3])})
		before, shown, cues = shown, nil, cues+1
	}
	say := func(who, words string) {
		words = content.OneLine(html.UnescapeString(cueStyle.ReplaceAllString(words, "")))
		// Captions that roll up repeat the last line above the new one.
		if rolled := len(shown) == 0 && len(before) > 0 && before[len(before)-1] == words; words != "" && !rolled {
			if who = content.OneLine(who); who != "" && who != speaker {
				b.Write("\n" + who + ": ")
			}
			b.Write(words + "\n")
			speaker = who
		}
		if words != "" {
			shown = append(shown, words)
		}
	}
	lines := slices.Collect(strings.Lines(text))
	for i, line := range lines {
		numbersNext := i+1 < len(lines) && cueTimes.MatchString(lines[i+1]) && strings.Trim(line, "0123456789 \n") == ""
		if m := cueTimes.FindStringSubmatch(line); m != nil {
			start(m)
			inCue = true
		} else if m := dialogue.FindStringSubmatch(line); m != nil && !inCue {
			start(m)
			say(m[4], strings.NewReplacer(`\N`, " ", `\n`, " ", `\h`, " ").Replace(m[5]))
		} else if inCue = inCue && line != "\n" && !numbersNext; inCue {
			say(append(voice.FindStringSubmatch(line), "", speaker)[1], line)
		}
	}
	if cues == 0 && strings.TrimSpace(strings.TrimPrefix(text, "WEBVTT")) != "" {
		return content.Broken("subtitle", errors.New("it has no cue with a time")).Result()
	}
	return content.Of(b.Document(""))
}
