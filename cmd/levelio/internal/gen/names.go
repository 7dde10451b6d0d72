package gen

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// camel joins the runs of letters and digits in a name, each with a capital.
func camel(name string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		first, size := utf8.DecodeRuneInString(word)
		b.WriteString(string(unicode.ToUpper(first)) + word[size:])
	}
	return b.String()
}

// exported is camel, behind an X unless that starts with a capital.
func exported(name string) string {
	name = camel(name)
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsUpper(first) {
		return "X" + name
	}
	return name
}

// reserved are the names that no generated method or embedded field may have.
// They are listed, not found by reflection, so that the output stays the same
// from one version of the tool to the next.
//
// Bag's Color and Duration are left out: they are everyday property names, and
// Properties() still reaches those getters.
var reserved = setOf(`
	Bag Batch Bool Changed Class Float Init Int Properties Set String Unset Vec2 Vec3
	Declare LoadProperties ResetState
	Error GoString GobDecode GobEncode MarshalJSON MarshalXML UnmarshalJSON UnmarshalXML
	ReadByte ReadRune UnreadByte UnreadRune WriteByte`) // the last two lines mean something to fmt or go vet

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// scope hands out identifiers.
type scope struct {
	taken map[string]bool
	tries map[string]int // by wanted name, so that many of one name cost linear time
}

func newScope(taken string) scope { return scope{setOf(taken), map[string]int{}} }

// claim takes the first of want, want_, want_2 and so on that is free, bare and
// behind each prefix. No name from camel has an underscore, so none is displaced.
func (s scope) claim(want string, barred func(string) bool, prefixes ...string) string {
next:
	for {
		name := want
		if n := s.tries[want]; n == 1 {
			name += "_"
		} else if n > 1 {
			name += "_" + strconv.Itoa(n)
		}
		s.tries[want]++
		forms := []string{name}
		for _, prefix := range prefixes {
			forms = append(forms, prefix+name)
		}
		for _, form := range forms {
			if s.taken[form] || barred != nil && barred(form) {
				continue next
			}
		}
		for _, form := range forms {
			s.taken[form] = true
		}
		return name
	}
}
