package mail

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// isDeleted reports whether a mailbox marks a message as deleted. It stays in the file until that is compacted.
func isDeleted(message []byte) bool {
	const expunged, deletedOnServer = 0x0008, 0x00200000 // Thunderbird's flags
	h := parsePart(bytes.TrimLeft(message, " \t\r\n")).header
	flags := func(name string) uint64 {
		n, _ := strconv.ParseUint(strings.TrimSpace(h.Get(name)), 16, 32)
		return n
	}
	return flags("X-Mozilla-Status")&expunged != 0 || flags("X-Mozilla-Status2")&deletedOnServer != 0 || strings.Contains(h.Get("X-Status"), "D") ||
		slices.Contains(strings.Split(h.Get("X-Gmail-Labels"), ","), "Trash")
}

// isTrash reports whether a mailbox's name is that of the folder for deleted messages.
func isTrash(name string) bool {
	return slices.Contains([]string{"trash", "deleted items", "deleted messages", "已删除", "已删除邮件"}, strings.TrimSuffix(strings.ToLower(name), ".mbox"))
}

// IsMailbox reports whether a file without an extension is one, as Thunderbird's are.
func IsMailbox(data []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimPrefix(data[:min(len(data), 4096)], []byte("\xef\xbb\xbf")), []byte("\n"))
	return bytes.HasPrefix(first, []byte("From ")) && (usualHeader.Match(rest) || separator.Match(first) && headerLine.Match(rest))
}
