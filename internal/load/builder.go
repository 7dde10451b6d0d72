package load

import (
	"fmt"
	"runtime"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

const mostInherited = 8 << 20

// leastReadAhead is the size of the smallest file that is scanned on another goroutine.
const leastReadAhead = 512 << 10

// builder makes the nodes of one file, the level, a prefab or a patch, in a single pass over its tags.
type builder struct {
	loader  *Loader
	classes *classes
	file    *fileset.File
	// isLevel is false for a prefab, whose nodes are only a model for its instances.
	isLevel bool
	aimed   prefab.Aimed
	// patch is nil unless the file is an overlay's patch.
	patch *patching

	// tag is the current one, and open has the elements around it.
	tag  *source.Tag
	open []frame

	count    int
	named    tree.Names
	declared []prefab.Declaration

	arena    store.Arena
	reserved bool
	spans    []store.Span
	// layers, counted and hints keep work from being done again for each element.
	layers  map[layerKey]*store.Layer
	counted map[*store.Shape]bool
	hints   map[[2]string]string
	models  prefab.Models
}

// frame is an element whose content is being read.
type frame struct {
	// node gets the children. In an <override> it is the target.
	node *tree.Node
	role prefab.Role
	// targets is set in an instance whose prefab was brought in.
	targets *prefab.Targets
}

func (ld *Loader) newBuilder(f *fileset.File, aimed prefab.Aimed) *builder {
	return &builder{
		loader: ld, classes: &ld.classes, file: f, isLevel: f == ld.main, aimed: aimed,
		layers: map[layerKey]*store.Layer{}, counted: map[*store.Shape]bool{}, hints: map[[2]string]string{}, models: prefab.Models{},
	}
}

// run returns the file's root.
func (b *builder) run() (*tree.Node, error) {
	stream, stop := b.stream()
	defer stop()
	b.open = []frame{{role: prefab.Object}} // what is around the root
	for b.tag = stream.Next(); b.tag != nil; b.tag = stream.Next() {
		b.open = b.open[:b.tag.Depth+1]
		f, err := b.element(b.open[b.tag.Depth])
		if err != nil {
			return nil, err
		}
		b.open = append(b.open, f)
	}
	if err := stream.Err(); err != nil {
		return nil, err
	}
	return b.open[1].node, nil
}

// stream returns the file's tags. Where that pays, they are scanned on a second core.
func (b *builder) stream() (s source.Stream, stop func()) {
	doc, depth, warnings := b.file.Document(), b.loader.config.Limits.Depth, &b.loader.findings.pending
	if len(b.file.Text) >= leastReadAhead && runtime.GOMAXPROCS(0) > 1 {
		return source.ReadAhead(doc, depth, warnings)
	}
	return doc.Stream(depth, warnings), func() {}
}

func (b *builder) element(parent frame) (frame, error) {
	if b.patch != nil && b.tag.Depth == 0 {
		return b.patchRoot(), nil
	}
	role := prefab.RoleOf(parent.role, b.tag.Class)
	if !role.IsObject() {
		return b.directive(parent, role), nil
	}
	if role == prefab.Instance {
		return b.instance(parent.node)
	}
	if b.declaresParameter() {
		return frame{role: prefab.Ignored}, nil
	}
	n, err := b.object(parent.node)
	return frame{node: n}, err
}

func (b *builder) object(parent *tree.Node) (*tree.Node, error) {
	k, newSpelling, err := b.kind()
	if err != nil {
		return nil, b.refuse("%v", err)
	}
	b.count++
	if limit := b.loader.config.Limits.Objects; b.count > limit && (b.isLevel || b.patch != nil) {
		return nil, b.refuse("the level has more than the limit of %d objects", limit)
	}
	n := b.newNode(k)
	n.Place(int(b.tag.At))
	if b.patch != nil {
		b.patch.added[n] = true
	}
	if parent != nil {
		parent.Insert(n, nil)
	}
	if k.unknown || newSpelling {
		b.checkClass(n, k, newSpelling)
	}
	if !b.pack(n, k) {
		n.Rec.Reshape(b.inheritedShape(k))
		b.assign(n, k)
	}
	if b.tag.Depth == 0 && !b.isLevel {
		b.checkPrefabRoot(n, k)
	}
	if b.classes.inherited > mostInherited {
		return nil, b.refuse("the level's classes take more than the limit of %d values from templates", mostInherited)
	}
	return n, nil
}

// newNode returns a node whose record has no shape yet.
func (b *builder) newNode(k *kind) *tree.Node {
	if (b.isLevel || b.patch != nil && b.patch.ofLevel) && !b.loader.config.DataOnly {
		return b.arena.Node(b.classes.construct(k))
	}
	return b.arena.Node(nil)
}

// reserve allocates for the rest of the file, once enough of it has been read to guess from.
func (b *builder) reserve(offset int) {
	const sample, bytesPerByte = 1024, 3
	if b.reserved || b.count < sample {
		return
	}
	b.reserved = true
	size := len(b.classes.text) // which the offset is into
	b.arena.Reserve((size-offset)/offset, bytesPerByte*size)
}

// kind returns the current tag's, and whether no tag has been spelled so before.
func (b *builder) kind() (k *kind, newSpelling bool, err error) {
	c := b.classes
	if i, seen := c.spellings.Find(b.tag.Class); seen {
		return c.bySpelling[i], false, nil
	}
	k, err = c.kindFor(b.tag.Class)
	if err != nil {
		return nil, false, err
	}
	c.spellings.Add(b.tag.Class)
	c.bySpelling = append(c.bySpelling, k)
	return k, true, nil
}

func (b *builder) checkClass(n *tree.Node, k *kind, newSpelling bool) {
	class, spelled := k.table.Class.Name(), b.tag.Class
	isObject := b.isLevel || b.tag.Depth > 0 // a prefab's root is none
	if k.unknown && isObject {
		b.warn(b.tag.ClassAt, theObject(n), diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownClass, Class: class}, func() string {
			return b.hint(class, "", func() string { return b.classes.describeUnknown(class) })
		})
	} else if newSpelling && spelled != class {
		b.warn(b.tag.ClassAt, subject{}, diag.Diagnostic{Severity: diag.Note, Code: diag.Spelling, Class: class}, func() string {
			return fmt.Sprintf("class %s is taken as %s", report.Quote(spelled), report.Quote(class))
		})
	}
}

func (b *builder) refuse(format string, args ...any) error {
	return report.Errorf(b.file.Locate(b.tag.At), diag.Limit, format, args...)
}

// warn reports a problem, and words it only if it will be kept.
func (b *builder) warn(at source.Handle, about subject, d diag.Diagnostic, message func() string) {
	findings := &b.loader.findings
	if !findings.pending.Admit(d.Severity, d.Code) {
		return
	}
	d.Pos, d.Message = b.file.Locate(at), message()
	findings.pending.Append(d)
	if b.isLevel {
		findings.subjects[d] = about
	}
}

// hint words a message once, since a suggestion is costly and typos repeat.
func (b *builder) hint(class, name string, word func() string) string {
	key := [2]string{class, name}
	if b.hints[key] == "" {
		b.hints[key] = word()
	}
	return b.hints[key]
}
