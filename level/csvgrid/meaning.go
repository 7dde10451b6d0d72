package csvgrid

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/propbag/propbag/level"
)

// The names that a grid supplies.
const (
	rootClass = "level"
	tileClass = "tile"
	colName   = "col"
	rowName   = "row"
	idName    = "id"
	emptyTile = "-1"
)

// spawn is all that a cell can say. The zero value is an empty cell.
type spawn struct{ class, template, id string }

var (
	// wholeNumber also takes the 7.0 of a table that went through floating point,
	// but not 7.000, which may be seven thousand.
	wholeNumber = regexp.MustCompile(`^(?:\+|(-))?0*(\d+)(?:[.,](?:0{0,2}|0{4,}))?$`)
	scientific  = regexp.MustCompile(`^[-+]?\d(?:\.\d+)?[eE][-+]\d\d$`)
)

// number returns a whole number in its plainest spelling, and any other text as it is.
func number(text string) (string, bool) {
	plain := strings.ReplaceAll(width.Narrow.String(text), "\u2212", "-")
	if scientific.MatchString(plain) {
		n, _ := strconv.ParseFloat(plain, 64) // its exponent is too small to overflow
		plain = strconv.FormatFloat(n, 'f', -1, 64)
	}
	m := wholeNumber.FindStringSubmatch(plain)
	switch {
	case m == nil:
		return text, false
	case m[2] == "0":
		return "0", true
	}
	return m[1] + m[2], true
}

// vocabulary knows what cells stand for.
type vocabulary struct {
	src    *level.Source
	legend Legend
	known  map[string]spawn
}

// mostKnown keeps a grid whose cells all differ from filling the cache.
const mostKnown = 1 << 16

func (v *vocabulary) meaning(text string) spawn {
	s, ok := v.known[text]
	if !ok {
		key, _ := number(text)
		if explained, ok := v.legend[key]; ok && key != "" {
			key = explained
		}
		s = v.spelled(key)
		if len(v.known) < mostKnown {
			v.known[text] = s
		}
	}
	return s
}

// spelled returns what a text means without the legend.
func (v *vocabulary) spelled(text string) spawn {
	id, numeric := number(text)
	class, template, both := strings.Cut(text, ":")
	switch class = strings.TrimSpace(class); {
	case text == "", id == emptyTile:
		return spawn{}
	case numeric:
		return spawn{class: tileClass, id: id}
	case v.src.Class(text) != nil:
		return spawn{class: text}
	case !both && !v.isTemplate(text):
		return spawn{class: text}
	case !both:
		return spawn{class: tileClass, template: text}
	case class == "":
		class = tileClass
	case v.isTemplate(text): // templates may be named for their class, as "Koopa:red"
		template = text
	}
	return spawn{class: class, template: strings.TrimSpace(template)}
}

func (v *vocabulary) isTemplate(name string) bool { return v.src.Templates().Find(name) != nil }
