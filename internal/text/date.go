package text

import (
	"fmt"
	"strings"
	"time"
)

// Only orders that cannot be mistaken: 03/04/2024 is two different days.
var dateLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05Z07:00", time.DateTime, "2006-01-02 15:04",
	"2006-1-2", "2006/1/2", "2006年1月2日", "2 January 2006", "January 2, 2006", "2006-1", "2006",
}

// ParseDate returns the start of a year, month or day, or a time. It is local unless s gives a zone.
func ParseDate(s string) (time.Time, error) {
	for _, layout := range dateLayouts {
		if t, err := time.ParseInLocation(layout, strings.TrimSpace(s), time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date such as 2024-03-31, 2024-03 or 2024", s)
}
