package infer

import (
	"regexp"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
)

var (
	member = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
	// freeName fits the names of properties that take new words all the time.
	freeName = regexp.MustCompile(`(?i)^(tags?|id|file|path|text|label|title|desc|description|comment)$|name$`)
)

// choices returns the members of a likely enum, the commonest first: a few words
// that each come up again and again. It reports a rare near-twin of a member.
func (l *learner) choices(p *property, stray diag.Diagnostic) []string {
	const mostMembers, leastUses = 12, 4
	if len(p.order) > 2*mostMembers || freeName.MatchString(p.name) {
		return nil
	}
	var words crowd
	for _, t := range p.order {
		words.add(t.text, t.count())
	}
	words.rank()
	var choices []string
	twins, once := map[string]string{}, 0
	for _, word := range words.order {
		switch twin := words.twin(word); {
		case twin != "":
			twins[names.Fold(word)] = twin
		case !member.MatchString(word):
			return nil
		default:
			if choices = append(choices, word); words.count(word) == 1 {
				once++
			}
		}
	}
	// Many words that were seen once promise more that were not seen at all.
	if len(choices) < 2 || len(choices) > mostMembers || p.count() < leastUses*len(choices) || 10*once > p.count() {
		return nil
	}
	for _, t := range p.order {
		if twin := twins[names.Fold(t.text)]; twin != "" {
			l.suspect(t.uses, stray, "value", t.text, twin, &words)
		}
	}
	return choices
}
