package yamlfile

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
)

// parse reads a file's one document.
func parse(text string, limits datatree.Limits) (*datatree.File, error) {
	f, err := parseWithin(text, limits)
	if err != nil {
		if c, found := conflictBehind(text, limits.Depth); found {
			return nil, datatree.Unmerged(c)
		}
		return nil, err
	}
	if c, found := conflictIn(f); found {
		return nil, datatree.Unmerged(c)
	}
	return f, nil
}

func parseWithin(text string, limits datatree.Limits) (*datatree.File, error) {
	if at := firstForbidden(text); at >= 0 {
		r, _ := utf8.DecodeRuneInString(text[at:])
		return nil, datatree.Malformed(at, `YAML does not allow the character %U; in double quotes it is written \u%04X`, r, r)
	}
	s := newSkimmer(text, limits)
	s.run()
	if s.err != nil {
		return nil, s.err
	}
	f, err := parseFolded(text, s.folds, limits.Depth)
	if errors.Is(err, errNoList) {
		f, err = parseFolded(text, nil, limits.Depth)
	}
	if err == nil {
		f.Size.Objects, f.Size.Properties = s.tally.Totals()
	}
	return f, err
}

// parseFolded has the parser read all but the folds.
func parseFolded(text string, folds []fold, maxDepth int) (*datatree.File, error) {
	shown := asVersion11(hide(text, folds))
	build := func(input string) (*datatree.File, error) {
		return newBuilder(text, shown, folds).load(input, maxDepth)
	}
	f, err := build(shown)
	if err == nil || !strings.Contains(err.Error(), halfCharacter) {
		return f, err
	}
	// One more reading tells which backslashes stand between double quotes.
	if f, err = build(withoutPairs(shown)); err != nil {
		return nil, err
	}
	return build(withPairsJoined(shown, f.Root))
}

// load builds a file from the parser's reading of input, which may spell escapes
// otherwise than the builder's text.
func (b *builder) load(input string, maxDepth int) (*datatree.File, error) {
	deep := false
	limit := loaderlimits.DepthFunc(func(depth int, _ *loaderlimits.DepthContext) error {
		if deep = depth > maxDepth; deep {
			return errors.New("too deep")
		}
		return nil
	})
	loader, err := yaml.NewLoader(strings.NewReader(input), yaml.WithPlugin(loaderlimits.New(limit)))
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := loader.Load(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, datatree.Malformed(0, "the file holds no object")
		case errors.Is(err, io.EOF):
			return b.file(root)
		case err != nil && deep:
			return nil, datatree.TooDeep(b.blame(err).Offset, maxDepth)
		case err != nil:
			return nil, b.blame(err)
		}
		if n := document.Content[0]; root == nil {
			root = n
		} else if !isEmpty(n) {
			return nil, datatree.Malformed(b.offset(document.Line, document.Column), "a second document starts here, but a file holds one level")
		}
	}
}

// firstForbidden returns an offset, or -1.
func firstForbidden(text string) int {
	for at, r := range text {
		if (r < ' ' || r > '~') && forbidden(r) {
			return at
		}
	}
	return -1
}

// forbidden is true of the characters that the parser refuses without saying where.
func forbidden(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r >= 0x7F && r < 0xA0 && r != 0x85 || r == 0xFEFF || r == 0xFFFE || r == 0xFFFF
}

// halfCharacter is what the parser says of an escape for a surrogate.
const halfCharacter = "invalid Unicode character escape"

// hints say how to mend what the parser's words leave unclear.
var hints = [][2]string{
	{"mapping values are not allowed", `check the indentation, and put a value that holds ": " in quotes`},
	{"unknown escape", `write a backslash twice, or use single quotes`},
	{"cannot start any token", "a key or a value that starts with @, % or ` goes in quotes"},
	{halfCharacter, "it stands for half a character, or for none"},
	{"did not find expected key", "check the indentation and the quotes"},
	{"did not find expected '-'", "check the indentation"},
}

// blame restates the parser's error with an offset.
func (b *builder) blame(err error) *datatree.Error {
	fault := &datatree.Error{Code: diag.Syntax, Message: err.Error()}
	e, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fault
	}
	fault.Offset, fault.Message = b.offset(e.Mark.Line, e.Mark.Column), e.Message
	if fault.Offset == len(b.Text) && e.ContextMark.Line > 0 {
		fault.Offset, fault.Message = b.offset(e.ContextMark.Line, e.ContextMark.Column), "the file ends before this is complete: "+e.Message
	}
	line := b.Text[fault.Offset-datatree.Column(b.Text, fault.Offset):]
	if strings.HasPrefix(strings.TrimLeft(line, " "), "\t") {
		fault.Message += "; YAML is indented with spaces, not tabs"
		return fault
	}
	if at := strings.Index(b.Text, ":\u00a0"); at >= 0 && at <= fault.Offset {
		fault.Offset, fault.Message = at+1, "a no-break space follows this colon, where YAML needs a plain one"
		return fault
	}
	for _, hint := range hints {
		if strings.Contains(e.Message, hint[0]) {
			fault.Message += "; " + hint[1]
		}
	}
	return fault
}
