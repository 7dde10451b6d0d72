package merge

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/propbag/propbag/internal/splice"
)

// hunk is a range of an old list, and the range of a fresh one that stands in its place.
type hunk struct{ from, to, freshFrom, freshTo int }

// differences compares two lists. Items that each has once anchor the comparison, which
// keeps it quick on long lists, and true to what people did.
func differences(old, fresh []string) []hunk {
	return appendDifferences(nil, old, fresh, hunk{0, len(old), 0, len(fresh)}, true)
}

func appendDifferences(list []hunk, old, fresh []string, h hunk, mayAnchor bool) []hunk {
	for h.from < h.to && h.freshFrom < h.freshTo && old[h.from] == fresh[h.freshFrom] {
		h.from, h.freshFrom = h.from+1, h.freshFrom+1
	}
	for h.from < h.to && h.freshFrom < h.freshTo && old[h.to-1] == fresh[h.freshTo-1] {
		h.to, h.freshTo = h.to-1, h.freshTo-1
	}
	a, b := old[h.from:h.to], fresh[h.freshFrom:h.freshTo]
	switch {
	case len(a)+len(b) == 0:
		return list
	case len(a) == 0, len(b) == 0, len(a) == 1 && len(b) == 1:
		return append(list, h)
	case !mayAnchor:
		for _, d := range lcs.DiffLines(a, b) {
			list = append(list, hunk{h.from + d.Start, h.from + d.End, h.freshFrom + d.ReplStart, h.freshFrom + d.ReplEnd})
		}
		return list
	}
	places, gap := uniquePlaces(a, b), h
	for i, isAnchor := range splice.Staying(places) {
		if isAnchor {
			gap.to, gap.freshTo = h.from+places[i], h.freshFrom+i
			list = appendDifferences(list, old, fresh, gap, false)
			gap.from, gap.freshFrom = gap.to+1, gap.freshTo+1
		}
	}
	gap.to, gap.freshTo = h.to, h.freshTo
	return appendDifferences(list, old, fresh, gap, false)
}

// uniquePlaces returns the old index of each fresh item that both lists have once, and
// -1 for the others.
func uniquePlaces(old, fresh []string) []int {
	const repeated = -1
	inOld := make(map[string]int, len(old))
	for i, item := range old {
		if _, isSeen := inOld[item]; isSeen {
			i = repeated
		}
		inOld[item] = i
	}
	places, counts := make([]int, len(fresh)), make([]int, len(old))
	for i, item := range fresh {
		place, isKnown := inOld[item]
		places[i] = repeated
		if isKnown && place != repeated {
			places[i] = place
			counts[place]++
		}
	}
	for i, place := range places {
		if place != repeated && counts[place] > 1 {
			places[i] = repeated
		}
	}
	return places
}

func linesOf(text string) []string { return slices.Collect(strings.Lines(text)) }

// mergeLines merges three texts as git does. Changes that overlap or touch are one conflict,
// which settle is told with the number of its first line in the base.
func mergeLines(texts [3]string, settle func(line int, lines [3]*string) Side) string {
	var (
		lines [3][]string
		hunks [3][]hunk
		// shift is how many more lines than the base each side has so far.
		shift [3]int
		out   strings.Builder
	)
	for side, text := range texts {
		lines[side] = linesOf(text)
	}
	for _, side := range bothSides {
		hunks[side] = differences(lines[Base], lines[side])
	}
	done := 0
	for len(hunks[Ours])+len(hunks[Theirs]) > 0 {
		before := shift
		from, to := takeTouching(&hunks, &shift)
		var versions [3]*string
		for side := range versions {
			versions[side] = new(strings.Join(lines[side][from+before[side]:to+shift[side]], ""))
		}
		side, sure := pick(*versions[Base], *versions[Ours], *versions[Theirs])
		if !sure {
			side = settle(from+1, versions)
		}
		out.WriteString(strings.Join(lines[Base][done:from], ""))
		out.WriteString(*versions[side])
		done = to
	}
	out.WriteString(strings.Join(lines[Base][done:], ""))
	return out.String()
}

// takeTouching removes the first hunk and all that touch it, and returns their range of the base.
func takeTouching(hunks *[3][]hunk, shift *[3]int) (from, to int) {
	from = -1
	for _, side := range bothSides {
		if len(hunks[side]) > 0 && (from < 0 || hunks[side][0].from < from) {
			from = hunks[side][0].from
		}
	}
	to = from
	for grown := true; grown; {
		grown = false
		for _, side := range bothSides {
			if len(hunks[side]) > 0 && hunks[side][0].from <= to {
				h := hunks[side][0]
				hunks[side] = hunks[side][1:]
				to, shift[side], grown = max(to, h.to), h.freshTo-h.to, true
			}
		}
	}
	return from, to
}

// withMarkers returns one text that has two, with git's markers round the lines that differ.
// Keeping one side at every marker gives that side's text.
func withMarkers(oursText, theirsText string, size int) string {
	ours, theirs := linesOf(oursText), linesOf(theirsText)
	var out strings.Builder
	write := func(lines []string, marker, label string) {
		text := strings.Join(lines, "")
		out.WriteString(text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			out.WriteString("\n")
		}
		out.WriteString(strings.Repeat(marker, size) + label + "\n")
	}
	done := 0
	for _, h := range differences(ours, theirs) {
		write(ours[done:h.from], "<", " ours")
		write(ours[h.from:h.to], "=", "")
		write(theirs[h.freshFrom:h.freshTo], ">", " theirs")
		done = h.to
	}
	out.WriteString(strings.Join(ours[done:], ""))
	return out.String()
}
