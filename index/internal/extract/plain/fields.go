package plain

import (
	"fmt"
	"strings"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/internal/text"
)

// setFields gives d the fields of parsed front matter or of a record, and the date among them.
func setFields(d *content.Document, values map[string]any) {
	d.Fields = map[string][]string{}
	for key, value := range values {
		addField(d.Fields, strings.ToLower(key), value)
	}
	for _, key := range []string{"date", "metadata.date", "created", "published"} {
		for _, value := range d.Fields[key] {
			if date, err := text.ParseDate(value); err == nil && d.Date.IsZero() {
				d.Date = date
			}
		}
	}
}

// addField gives a key each item of a list, and joins the keys of nested fields with dots.
func addField(fields map[string][]string, key string, value any) {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for inner, item := range v {
			addField(fields, key+"."+strings.ToLower(inner), item)
		}
	case []any:
		for _, item := range v {
			addField(fields, key, item)
		}
	case time.Time:
		fields[key] = append(fields[key], v.Format(time.RFC3339))
	default:
		fields[key] = append(fields[key], content.OneLine(content.Tidy(fmt.Sprint(v))))
	}
}
