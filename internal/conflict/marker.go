package conflict

import (
	"iter"
	"strings"
)

// marker is a line that starts with a run of one sign. Its span includes the line end.
type marker struct {
	Span
	sign byte
	size int
}

// markers yields the marker lines from the start of a line on.
func markers(text string, from int) iter.Seq[marker] {
	return func(yield func(marker) bool) {
		for start := from; start < len(text); {
			line, end := lineAt(text, start)
			if size := markerSize(line); size > 0 && !yield(marker{Span{start, end}, line[0], size}) {
				return
			}
			start = end
		}
	}
}

// lineAt returns a line without its line end, and where the next one starts.
func lineAt(text string, start int) (line string, next int) {
	length := strings.IndexAny(text[start:], "\r\n")
	if length < 0 {
		return text[start:], len(text)
	}
	end := start + length
	if strings.HasPrefix(text[end:], "\r\n") {
		return text[start:end], end + 2
	}
	return text[start:end], end + 1
}

// markerSize returns 0 for a line that is no marker. A spreadsheet that has saved
// the file again fills a marker's row up with separators.
func markerSize(line string) int {
	if line == "" || !strings.ContainsAny(line[:1], "<|=>") {
		return 0
	}
	label := strings.TrimLeft(line, line[:1])
	size := len(line) - len(label)
	bare := strings.Trim(label, " \t,;") == ""
	if size < shortestMarker || !bare && (line[0] == '=' || label[0] != ' ') {
		return 0
	}
	return size
}
