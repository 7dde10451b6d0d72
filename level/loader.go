package level

import (
	"cmp"
	"fmt"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// loader builds the tree of one file, a level or a prefab, in a single scan.
type loader struct {
	*scene
	file *file
	// embodied is false where objects are only data: in a prefab's prototype,
	// and in a reload until it is known which are new.
	embodied bool

	scanner  *xmlsrc.Scanner
	arena    store.Arena
	stack    []frame
	spans    []store.Span
	named    []*node
	measured bool
	layers   map[layerKey]*store.Layer
	counted  map[*store.Shape]bool
	hints    map[[2]string]string
}

type frame struct {
	node *node
	role role
	// prefab finds the targets of an instance's directives.
	prefab *pristine
}

type role uint8

const (
	inObject role = iota
	inInstance
	inOverride
	inIgnored
)

func (ld *loader) run() (*node, error) {
	ld.scanner = xmlsrc.NewScanner(ld.file.File, nil)
	if ld.file.translation == nil {
		ld.scanner = xmlsrc.NewScanner(ld.file.File, &ld.collector)
	}
	ld.scanner.MaxDepth = ld.level.options.Limits.Depth
	var root *node
	for {
		switch ld.scanner.Next() {
		case xmlsrc.Open:
			f, err := ld.open()
			if err != nil {
				return nil, err
			}
			root, ld.stack = cmp.Or(root, f.node), append(ld.stack, f)
		case xmlsrc.Close:
			ld.stack = ld.stack[:len(ld.stack)-1]
		case xmlsrc.Done:
			return root, ld.scanner.Err()
		default:
		}
	}
}

func (ld *loader) open() (frame, error) {
	if len(ld.stack) == 0 {
		return ld.object(nil)
	}
	top := &ld.stack[len(ld.stack)-1]
	if top.role != inObject {
		if f, ok := ld.directive(top); ok {
			return f, nil
		}
	}
	return ld.object(top.node)
}

func (ld *loader) refuse(format string, args ...any) error {
	return report.Errorf(ld.file.position(ld.scanner.Start), diag.Limit, format, args...)
}

// warn reports a problem at an offset, and words it only if it will be kept.
func (ld *loader) warn(at int, d diag.Diagnostic, message func() string) {
	if ld.collector.Admit(d.Severity, d.Code) {
		d.Pos, d.Message = ld.file.position(at), message()
		ld.collector.Append(d)
	}
}

func (ld *loader) kind() (*kind, error) {
	tag := ld.scanner.Name
	i, seen := ld.tags.Find(tag)
	if !seen {
		k, err := ld.kindFor(xmlsrc.DecodeName(tag))
		if err != nil {
			return nil, ld.refuse("%v", err)
		}
		i, ld.byTag = ld.tags.Add(tag), append(ld.byTag, k)
	}
	k := ld.byTag[i]
	class := k.table.Class.Name()
	if k.unknown && (ld.file == ld.main || len(ld.stack) > 0) { // a prefab's root is no object
		ld.warn(ld.scanner.Start+1, diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownClass, Class: class}, func() string {
			return ld.hint(class, "", func() string { return ld.unknownClass(class) })
		})
	} else if !seen && xmlsrc.DecodeName(tag) != class {
		ld.warn(ld.scanner.Start+1, diag.Diagnostic{Severity: diag.Note, Code: diag.Spelling, Class: class}, func() string {
			return fmt.Sprintf("class %s is taken as %s", report.Quote(tag), report.Quote(class))
		})
	}
	return k, nil
}

// hint words a message once, since a suggestion is costly and typos repeat.
func (ld *loader) hint(class, name string, word func() string) string {
	key := [2]string{class, name}
	if ld.hints[key] == "" {
		if ld.hints == nil {
			ld.hints = map[[2]string]string{}
		}
		ld.hints[key] = word()
	}
	return ld.hints[key]
}

func (ld *loader) object(parent *node) (frame, error) {
	k, err := ld.kind()
	if err != nil {
		return frame{}, err
	}
	if ld.file == ld.main {
		if ld.count++; ld.count > ld.level.options.Limits.Objects {
			return frame{}, ld.refuse("the level has more than the limit of %d objects", ld.level.options.Limits.Objects)
		}
	}
	var r *store.Record
	if ld.embodied {
		r = ld.construct(k)
	}
	n := ld.arena.Node(r)
	n.Place(ld.scanner.Start)
	if parent != nil {
		parent.Insert(n, nil)
	}
	if ld.file != ld.main || !ld.pack(n, k) {
		n.Rec.Reshape(ld.baseShape(k))
		ld.assign(n, k)
	}
	if ld.inherited > mostInherited {
		return frame{}, ld.refuse("the level's classes take more than the limit of %d values from templates", mostInherited)
	}
	if k.instance {
		return ld.instance(n)
	}
	return frame{node: n}, nil
}
