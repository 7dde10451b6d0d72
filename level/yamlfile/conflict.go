package yamlfile

import (
	"iter"

	"github.com/propbag/propbag/internal/conflict"
	"github.com/propbag/propbag/internal/datatree"
)

// conflictIn finds a conflict in a file that the parser took, as it may between
// brackets, where markers pass for the lines of a bare scalar.
func conflictIn(f *datatree.File) (conflict.Conflict, bool) {
	return conflict.First(f.Text, func(yield func(conflict.Span) bool) {
		for n := range quotedScalars(f.Root) {
			if !yield(conflict.Span(n.Span)) {
				return
			}
		}
	})
}

// conflictBehind finds a conflict in a file that the parser refused, where only the
// skimmer can tell what is quoted.
func conflictBehind(text string, maxDepth int) (conflict.Conflict, bool) {
	return conflict.First(text, func(yield func(conflict.Span) bool) {
		wanted := true
		s := newSkimmer(text, datatree.Limits{Depth: maxDepth})
		s.onQuoted = func(start, end int) { wanted = wanted && yield(conflict.Span{Start: start, End: end}) }
		s.run()
	})
}

// quotedScalars yields the keys and values in quotes, in the order of the file.
func quotedScalars(root *datatree.Node) iter.Seq[*datatree.Node] {
	return func(yield func(*datatree.Node) bool) { visitQuoted(root, yield) }
}

func visitQuoted(n *datatree.Node, yield func(*datatree.Node) bool) bool {
	switch {
	case n == nil, n.Target != nil:
		return true
	case n.Style == datatree.DoubleQuoted, n.Style == datatree.SingleQuoted:
		return yield(n)
	}
	for _, it := range n.Items {
		if !visitQuoted(it.Key, yield) || !visitQuoted(it.Value, yield) {
			return false
		}
	}
	return true
}
