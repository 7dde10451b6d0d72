package match

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/report"
)

// A sketch's text is words with spaces between them. Files store it, so it can only grow.
//
//	pos=2,0,0      a value, with commas between numbers
//	act=#k3f9a     a value of which only the mark is kept
//	@x7k2 $7       its uid, and its format's id
//	^ ^^           its name was unique among its siblings, or in its file
//	^^2            the same, and two other objects had that name before
//	*k3f9a         its parent's badge
//	+k3f9a         a mark of its contents
//	!k3f9a:40      a lookalike's mark and likeness
//	~A.B.C.D.E...  its own mark, its neighbours', and then numbers: see [Sketch.numbers]
//
// Class and name are written by what holds the sketch.

// longestText is the longest value that a sketch spells out.
const longestText = 20

// shorten makes a trait what it will be when its sketch's text is read.
func (t *trait) shorten() {
	t.property = nil
	switch {
	case t.numbers != nil && len(t.numbers) <= 4:
		spelled := make([]string, len(t.numbers))
		for i, n := range t.numbers {
			spelled[i] = strconv.FormatFloat(n, 'g', -1, 64)
		}
		t.text = strings.Join(spelled, ",")
	case t.numbers != nil, len(t.text) > longestText, escape(t.text) != t.text:
		t.text, t.numbers = "", nil
	}
}

// escape leaves only letters, digits and a few signs that mean nothing in a sketch.
func escape(text string) string {
	return beyondQueryEscape.Replace(url.QueryEscape(text))
}

var beyondQueryEscape = strings.NewReplacer("+", "%20", "~", "%7E")

func (m mark) String() string {
	if m == 0 {
		return ""
	}
	return strconv.FormatUint(uint64(m), 36)
}

// numbers returns the numbers that follow the marks, each with the value that it has if
// it is left out.
func (s *Sketch) numbers() (fields []*int, usual []int) {
	return []*int{&s.place, &s.of, &s.traits.count, &s.stranger, &s.floor, &s.twin, &s.twins}, []int{0, 1, 0, 0, 0, 0, 1}
}

// Text spells the sketch, but for its class and its name.
func (s Sketch) Text() string {
	var words []string
	for _, t := range s.traits.values {
		switch {
		case t.key == nameKey:
		case t.text == "":
			words = append(words, escape(t.key)+"=#"+t.mark.String())
		default:
			words = append(words, escape(t.key)+"="+t.text)
		}
	}
	if s.uid != "" {
		words = append(words, "@"+escape(s.uid))
	}
	if s.id != "" {
		words = append(words, "$"+escape(s.id))
	}
	if s.nameReach != nowhere {
		word := strings.Repeat("^", int(s.nameReach))
		if s.renamed > 0 {
			word += strconv.Itoa(s.renamed)
		}
		words = append(words, word)
	}
	if s.above != 0 {
		words = append(words, "*"+s.above.String())
	}
	for _, m := range s.traits.contents {
		words = append(words, "+"+m.String())
	}
	for _, l := range s.lookalikes {
		words = append(words, fmt.Sprintf("!%v:%d", l.deep, l.likeness))
	}
	if s.deep != 0 {
		words = append(words, s.placeText())
	}
	return strings.Join(words, " ")
}

func (s *Sketch) placeText() string {
	fields, usual := s.numbers()
	count := len(fields)
	for count > 0 && *fields[count-1] == usual[count-1] {
		count--
	}
	text := fmt.Sprintf("~%v.%v.%v", s.deep, s.before, s.after)
	for _, n := range fields[:count] {
		text += "." + strconv.Itoa(*n)
	}
	return text
}

// ParseSketch reads what [Sketch.Text] has written.
func ParseSketch(class, name, text string) (Sketch, error) {
	s := Sketch{Class: class, Name: name}
	if name != "" {
		s.traits.values = append(s.traits.values, nameTrait(name))
	}
	const mostWords = 128
	words := strings.Fields(text)
	if len(words) > mostWords {
		return Sketch{}, fmt.Errorf("it has more than %d words", mostWords)
	}
	for _, word := range words {
		if !s.read(word) {
			return Sketch{}, fmt.Errorf("%s can't be read", report.Quote(word))
		}
	}
	return s, nil
}

func (s *Sketch) read(word string) bool {
	var err error
	switch rest := word[1:]; word[0] {
	case '@':
		s.uid, err = url.QueryUnescape(rest)
	case '$':
		s.id, err = url.QueryUnescape(rest)
	case '^':
		return s.readReach(rest)
	case '*':
		m, ok := parseMark(rest)
		s.above = m
		return ok
	case '+':
		m, ok := parseMark(rest)
		s.traits.contents = append(s.traits.contents, m)
		return ok
	case '!':
		deep, likeness, _ := strings.Cut(rest, ":")
		m, isMark := parseMark(deep)
		n, isCount := parseCount(likeness)
		s.lookalikes = append(s.lookalikes, lookalike{m, n})
		return isMark && isCount
	case '~':
		return s.readPlace(strings.Split(rest, "."))
	default:
		return s.readValue(word)
	}
	return err == nil
}

func (s *Sketch) readReach(rest string) bool {
	s.nameReach = amongSiblings
	count, isInFile := strings.CutPrefix(rest, "^")
	if isInFile {
		s.nameReach = inFile
	}
	renamed, ok := parseCount(cmp.Or(count, "0"))
	s.renamed = renamed
	return ok
}

func (s *Sketch) readValue(word string) bool {
	key, text, isValue := strings.Cut(word, "=")
	key, err := url.QueryUnescape(key)
	t, ok := newTrait(key, text, nil), isValue && err == nil
	if digits, isMark := strings.CutPrefix(text, "#"); isMark && ok {
		t = trait{key: key}
		t.mark, ok = parseMark(digits)
	}
	s.traits.values = append(s.traits.values, t)
	return ok
}

func (s *Sketch) readPlace(parts []string) bool {
	marks := []*mark{&s.deep, &s.before, &s.after}
	fields, usual := s.numbers()
	if len(parts) < len(marks) || len(parts) > len(marks)+len(fields) {
		return false
	}
	sound := true
	for i, m := range marks {
		value, ok := parseMark(parts[i])
		*m, sound = value, sound && ok
	}
	for i, n := range fields {
		*n = usual[i]
		if at := len(marks) + i; at < len(parts) {
			value, ok := parseCount(parts[at])
			*n, sound = value, sound && ok
		}
	}
	return sound && s.deep != 0 && s.twin < s.twins
}

func parseMark(text string) (mark, bool) {
	if text == "" {
		return 0, true
	}
	n, err := strconv.ParseUint(text, 36, 32)
	return mark(n), err == nil && len(text) <= markDigits
}

func parseCount(text string) (int, bool) {
	n, err := strconv.ParseUint(text, 10, 30)
	return int(n), err == nil
}

// String describes the sketch's object for a message.
func (s Sketch) String() string {
	const shown = 4
	text := "<" + s.Class
	for _, t := range s.traits.values[:min(len(s.traits.values), shown)] {
		if t.text != "" && t.key != nameKey && s.nameReach == nowhere {
			text += " " + t.key + "=" + report.Quote(strings.ReplaceAll(t.text, ",", " "))
		}
	}
	if s.Name != "" {
		text += " name=" + report.Quote(s.Name)
	}
	if s.uid != "" {
		text += " uid=" + report.Quote(s.uid)
	}
	if s.id != "" {
		text += " id=" + report.Quote(s.id)
	}
	return text + ">"
}
