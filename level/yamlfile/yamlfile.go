package yamlfile

import (
	"iter"
	"regexp"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/dataformat"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/level"
)

func init() { level.RegisterFormat(Format()) }

// Format returns the format, for [level.Options] and [level.Level.Export].
func Format() level.Format { return format{} }

type format struct{}

var dialect = dataformat.Dialect{Parse: parse, YAML: true}

func (format) Name() string         { return "yaml" }
func (format) Extensions() []string { return []string{".yaml", ".yml"} }

func (format) Decode(src *level.Source) (*level.Document, error) { return dialect.Decode(src) }

func (format) Index(src *level.Source) (dataformat.Opener, diag.List, error) {
	return dialect.Index(src)
}

func (format) Encode(root *level.Element, previous *level.Source) (string, diag.List, error) {
	return dialect.Encode(root, previous)
}

func (f format) Detect(src *level.Source) bool {
	for line := range codeLines(src.Text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "{") {
			return dataformat.IsObject(rootKeys(src.Text))
		}
		break
	}
	// A root in braces is left to JSON unless the file is named as YAML.
	if level.FormatFor(src.Name) != f {
		return false
	}
	file, err := parse(src.Text, dialect.Limits(src.Limits()))
	return err == nil && dataformat.IsObject(func(yield func(string, datatree.Kind) bool) {
		for _, it := range file.Root.Items {
			if it.Key == nil || !yield(it.Key.Text, it.Value.Kind) {
				return
			}
		}
	})
}

// codeLines yields the lines that are not blank, comments, directives or "---".
func codeLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			end := datatree.LineEnd(rest, 0)
			line := strings.TrimPrefix(rest[:end], "---")
			if code := strings.TrimSpace(line); code != "" && code[0] != '#' && line[0] != '%' && !yield(line) {
				return
			}
			rest = rest[min(end+1, len(rest)):]
		}
	}
}

var entry = regexp.MustCompile(`^["']?([^\s"':<\[-][^"':]*?)["']?\s*:(?:\s+(?:&\S+\s*)?(.?)|$)`)

// rootKeys yields the keys of a block map by their indentation alone, so that it
// is quick, and works on a malformed file.
func rootKeys(text string) iter.Seq2[string, datatree.Kind] {
	return func(yield func(string, datatree.Kind) bool) {
		margin, open := -1, ""
		for line := range codeLines(text) {
			code := strings.TrimLeft(line, " \t")
			if open != "" && !yield(open, kindOf(code[:1], datatree.Map)) {
				return
			}
			if open = ""; margin >= 0 && len(line)-len(code) > margin {
				continue
			}
			m := entry.FindStringSubmatch(code[:min(len(code), 256)])
			switch {
			case m == nil && margin < 0:
				return
			case m == nil:
				continue
			case m[2] == "" || m[2] == "#":
				open = m[1]
			case !yield(m[1], kindOf(m[2], datatree.Scalar)):
				return
			}
			margin = len(line) - len(code)
		}
	}
}

// kindOf tells a value by its first character.
func kindOf(first string, otherwise datatree.Kind) datatree.Kind {
	switch first {
	case "{":
		return datatree.Map
	case "[", "-":
		return datatree.List
	}
	return otherwise
}

func (format) Outline(text string, c merge.Context) (*merge.Outline, error) {
	return dialect.Outline(text, c)
}
