package office

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A deck is one reading of a PPTX file.
type deck struct {
	*file
	layouts map[string]part // and masters, by name
	footers []block
}

// ReadPPTX reads a presentation: every slide, hidden or not, under its title and
// followed by its speaker notes and comments. Slides are counted by their position.
func ReadPPTX(ctx context.Context, src content.Source) content.Result {
	f, problem := open(ctx, src, "PPTX")
	if problem != nil {
		return problem.Result()
	}
	main, properties, problem := f.mainPart("ppt/presentation.xml", "presentation")
	if problem != nil {
		return problem.Result()
	}
	slides := main.root.child("sldIdLst").all("sldId")
	if f.total = len(slides); f.total > content.MaxPages {
		return content.Over("%d slides", content.MaxPages).Result()
	}
	d := &deck{file: f, layouts: map[string]part{}}
	for i, id := range slides {
		if f.done = i; !f.step() {
			break
		}
		at := content.Mark{Page: i + 1, Place: fmt.Sprintf("slide %d", i+1)}
		if name := main.byID[id.attr("r:id")]; name == "" {
			f.report(at.Place, *content.Broken("PPTX", errors.New("the slide is missing")))
		} else {
			d.writeSlide(f.part(name, at.Place), at)
		}
	}
	f.writeMargins("slide footer", d.footers, map[string]bool{}, true)
	return f.resultWith(properties)
}

func (d *deck) writeSlide(p part, at content.Mark) {
	s := slide{deck: d, part: p, place: at.Place}
	s.layout = d.layout(p.byKind["slideLayout"])
	s.master = d.layout(s.layout.byKind["slideMaster"])
	blocks := s.shapes(p.root.child("cSld", "spTree"))
	if background := p.root.child("cSld", "bg").find("blip"); background != nil {
		blocks = append(blocks, d.graphic(p, background, 0, at.Place)...)
	}
	if s.title != "" {
		blocks = slices.Insert(blocks, 0, block{kind: heading, level: 1, text: s.title})
		if at.Page == 1 && len(s.title) <= content.MaxHeading {
			d.title = s.title
		}
	}
	d.write(blocks, at)

	// Notes are written apart, so that they do not count as the words of a slide that is a picture.
	var notes []block
	for _, shape := range d.optional(p.byKind["notesSlide"], at.Place).all("sp") {
		if !slices.Contains([]string{"sldImg", "sldNum", "hdr", "ftr", "dt"}, placeholderOf(shape).attr("type")) {
			notes = append(notes, s.text(shape.child("txBody"), nil)...)
		}
	}
	notes = noteOf("Speaker notes", "notes", notes)
	for _, comment := range d.optional(p.byKind["comments"], at.Place).all("cm") {
		notes = append(notes, commentOf("", []block{{text: comment.child("text").text()}, {text: drawnText(comment)}})...)
	}
	d.write(notes, at)
	d.out.Close(0)
}

func (d *deck) layout(name string) part {
	p, ok := d.layouts[name]
	if !ok {
		p = d.part(name, "layout")
		d.layouts[name] = p
	}
	return p
}
