package level

import (
	"errors"
	"fmt"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/store"
)

// formatTemplate returns the path of an object's nearest [Inherited.template], or "". An
// object of a prefab has its template from that file, and can't push to it.
func formatTemplate(n *node) string {
	for layer := n.Rec.Shape().Base; layer != nil && !n.Is(store.Inner); layer = layer.Below {
		if path := load.TemplateOf(layer); path != "" {
			return path
		}
	}
	return ""
}

// pushToFormatTemplate has the level's format put a value into a template of its own.
func (e *Edit) pushToFormatTemplate(n *node, slot store.Slot, text, path string) error {
	l := e.level
	decoded, file := adapterOf(l.loader.Main()), l.loader.Files().Get(path)
	switch {
	case decoded == nil || decoded.hooks.Push == nil:
		return errors.New("the object's template can't be written")
	case file.Document() != nil:
		return fmt.Errorf("%s is a prefab too; change it in its own file", diag.Printable(file.Name))
	}
	value := Property{Name: n.Rec.Table().Name(slot), Text: text}
	rewritten, err := decoded.hooks.Push(l.elementOf(decoded, n), value, decoded.source().formats.source(file))
	if err != nil {
		return err
	}
	push := fileset.Push{Text: text, Rewritten: rewritten}
	// Objects of each class, and over each tile, have a layer of their own for the template.
	done := map[*store.Layer]bool{}
	for user := range l.tree.Root().Walk(0) {
		for layer := user.Rec.Shape().Base; layer != nil && !done[layer]; layer = layer.Below {
			done[layer] = true
			if load.TemplateOf(layer) == path {
				t := user.Rec.Table()
				e.do(&pushStep{file: file, object: n, layer: layer, table: t, slot: t.Intern(value.Name), push: push, override: store.Given(text)})
			}
		}
	}
	e.change(n, slot, store.Override{})
	return nil
}
