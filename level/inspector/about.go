package inspector

import (
	"hash/maphash"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

// telling is how much a value says of what an object is.
type telling int

const (
	tellsNothing telling = iota
	inheritedWord
	ownWord
	tellsSort
	tellsFile
	tellsTitle
)

var tellingNames = map[string]telling{
	"title": tellsTitle, "label": tellsTitle, "identifier": tellsTitle, "text": tellsTitle,
	"file": tellsFile, "src": tellsFile, "source": tellsFile, "image": tellsFile, "sprite": tellsFile, "model": tellsFile, "mesh": tellsFile,
	"type": tellsSort, "kind": tellsSort, "tags": tellsSort, "tag": tellsSort,
}

// longestAbout is in characters.
const longestAbout = 80

// teller picks the value that best tells an unnamed object from its like.
type teller struct {
	named bool
	best  telling
	text  string
	// part names something inside a file, as the "object" of a Teardown vox does.
	part string
}

// watching yields some values, and takes note of them.
func (t *teller) watching(values iter.Seq[bag.Value]) iter.Seq[bag.Value] {
	return func(yield func(bag.Value) bool) {
		for v := range values {
			t.see(v)
			if !yield(v) {
				return
			}
		}
	}
}

func (t *teller) see(v bag.Value) {
	switch {
	case t.named, v.Layer == bag.Default, v.Flags&classdef.Hidden != 0, v.Name == "template":
	case v.Name == "name":
		t.named = v.Text != "" && !isUUID(v.Text)
	case v.Name == "object":
		t.part = v.Text
	default:
		if rank := tellingOf(v); rank > t.best {
			t.best, t.text = rank, v.Text
		}
	}
}

const uuidLength = 36

func isUUID(text string) bool { return len(text) == uuidLength && uuid.MatchString(text) }

func tellingOf(v bag.Value) telling {
	switch v.Kind {
	case classdef.Untyped, classdef.String, classdef.Enum, classdef.Ref, classdef.List:
	default:
		return tellsNothing
	}
	if !isWording(v.Text) || v.Name == "uid" || v.Name == "formerNames" || strings.HasPrefix(v.Name, "__") {
		return tellsNothing
	}
	switch rank := tellingNames[strings.ToLower(v.Name)]; {
	case rank != tellsNothing:
		return rank
	case isFileName(v.Text):
		return tellsFile
	case v.Layer == bag.Template:
		return inheritedWord
	}
	return ownWord
}

// isWording is false for numbers, colours, truth values, and UUIDs alone or in a list.
func isWording(text string) bool {
	isLetter := func(r rune) bool { return unicode.IsLetter(r) && r != 'e' && r != 'E' } // as in 1e-3
	if !strings.ContainsFunc(text, isLetter) || text[0] == '#' || isUUID(text[:min(len(text), uuidLength)]) {
		return false
	}
	return len(text) > len("false") || !truthWord.MatchString(text)
}

func isFileName(text string) bool {
	dot := strings.LastIndexByte(text, '.')
	ending := text[dot+1:]
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return dot > 0 && len(ending) >= 2 && len(ending) <= 5 && unicode.IsLetter(rune(ending[0])) && !strings.ContainsFunc(ending, isOdd)
}

func (t *teller) sum(seed maphash.Seed) uint64 {
	return maphash.Comparable(seed, [2]string{t.text, t.part})
}

func aboutOf(values []bag.Value) string {
	var t teller
	for _, v := range values {
		t.see(v)
	}
	return t.about()
}

// about returns one short line, or "" for an object that has a name.
func (t *teller) about() string {
	if t.named {
		return ""
	}
	text := t.text
	if t.best == tellsFile {
		text = text[strings.LastIndexAny(text, `/\`)+1:]
	}
	if t.part != "" && t.best <= tellsFile {
		text = strings.TrimSuffix(t.part+" · "+text, " · ")
	}
	return oneLine(text, longestAbout)
}

// oneLine returns a text's first line, cut to a number of characters.
func oneLine(text string, longest int) string {
	line, _, cut := strings.Cut(strings.TrimSpace(text), "\n")
	if len(line) > longest && utf8.RuneCountInString(line) > longest {
		line, cut = string([]rune(line)[:longest]), true
	}
	if cut {
		return strings.TrimSpace(line) + "…"
	}
	return line
}
