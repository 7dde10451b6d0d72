package yamlfile

import (
	"strings"

	"github.com/propbag/propbag/internal/datatree"
)

// flow goes over a collection in brackets.
func (s *skimmer) flow() {
	for outer := s.tally.Depth(); s.going(); {
		s.flowToken()
		if s.tally.Depth() == outer {
			s.awaiting = false
			return
		}
		s.at = skipAny(s.text, s.at, " \t\r\n")
	}
}

func (s *skimmer) flowToken() {
	start := s.at
	s.at++
	switch s.text[start] {
	case '{':
		s.count(datatree.Map, start)
	case '[':
		s.count(datatree.List, start)
		s.awaiting = true
		s.foldFlow(start)
	case ']', '}':
		s.tally.Close()
	case ',':
		s.awaiting, s.key = true, ""
	case ':', '?':
	case '#':
		s.at = datatree.LineEnd(s.text, start)
	case '&', '!':
		s.at = plainEnd(s.text, start+1, " \t\r\n,[]{}")
	default:
		s.flowScalar(start)
	}
}

func (s *skimmer) flowScalar(start int) {
	if isQuote(s.text[start]) {
		s.passQuoted(start)
		s.at = skipAny(s.text, s.at, " \t")
	} else {
		s.at = plainEnd(s.text, start+1, ",[]{}")
	}
	if word := s.text[start:s.at]; strings.HasPrefix(s.text[s.at:], ":") {
		s.awaiting, s.key = true, keyText(word)
	} else {
		s.single(plainKind(word), start)
	}
}
