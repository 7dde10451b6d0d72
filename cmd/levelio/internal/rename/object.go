package rename

import (
	"slices"

	"github.com/propbag/propbag/cmd/levelio/internal/rewrite"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/level"
)

// objectEditor edits no file by itself. An object's name changes in one place, and
// [planner.keepAims] finds all that must follow.
type objectEditor struct{ old string }

func (objectEditor) survey(*level.Level, *game.Setup)   {}
func (objectEditor) classes(*document, *game.Setup)     {}
func (objectEditor) templates(*document, []*game.Setup) {}
func (objectEditor) level(*levelDocument)               {}

func (o objectEditor) mentions(call game.Call) bool {
	a, err := address.Parse(call.Address)
	return err == nil && slices.ContainsFunc(a.Steps, func(s address.Step) bool { return s.Index == 0 && names.Alike(s.Text, o.old) })
}

// PrepareObject is like [Prepare] for an object of a file. That file is the first to be
// written, and if its object has the new name already, the plan is what is left to do.
func PrepareObject(p *game.Project, file string, paths []string, r Request) rewrite.Plan {
	n := newPlanner(p, r, objectEditor{})
	var files []game.File
	files, n.plan.Problems = p.Scan(append([]string{file}, paths...)...)
	levels := n.load(files)
	n.plan.Problems = game.Errors(n.plan.Problems)
	if len(n.plan.Problems) > 0 {
		return n.plan
	}
	earlier, err := n.renameObject(file)
	if err != nil {
		n.plan.Problems = append(n.plan.Problems, game.Problems(file, err)...)
		return n.plan
	}
	n.editor = objectEditor{n.Old}
	n.keepAims(levels, earlier)
	n.warnOfScripts(game.Having(game.Script, files))
	n.warnOfOverlays(append([]string{file}, paths...))
	return n.plan
}

// renameObject plans the change of the object's own element, and makes the request's old
// name the object's. If that change has been made, it returns the file as it was before.
func (n *planner) renameObject(file string) (earlier map[string]string, err error) {
	setup := n.setups[n.ids.Of(file)]
	if setup == nil {
		return nil, report.Errorf(diag.Position{File: file}, diag.Unreadable, "this is no level or prefab")
	}
	lvl, err := n.project.Open(file, setup)
	if err != nil {
		return nil, err
	}
	o, old, err := n.findObject(lvl)
	if err != nil {
		return nil, report.Errorf(diag.Position{File: file}, diag.UnknownObject, "%v", err)
	}
	n.Old = old
	n.entry = renamedEntry{n.ids.Of(file), o.loader.Tree().Path(o.node)}
	if tree.Name(o.node) == n.New {
		if old == "" {
			return nil, nil
		}
		was, err := o.renamed(old, slices.DeleteFunc(o.formerNames(), func(name string) bool { return name == old }))
		if err != nil {
			return nil, err
		}
		return n.renamedBack(file, was), nil
	}
	if err := n.vetObject(o); err != nil {
		return nil, err
	}
	former := o.formerNames()
	if !n.Forget {
		former = remember(former, old, n.New)
	}
	renamed, err := o.renamed(n.New, former)
	if err == nil {
		n.plan.Files = append(n.plan.Files, renamed)
	}
	return nil, err
}

// renamedBack returns the file with the object's old name, also in its own references.
func (n *planner) renamedBack(file string, was rewrite.File) map[string]string {
	back, id := *n, n.ids.Of(file)
	back.Old, back.New = n.New, n.Old
	for _, change := range back.keepAimsIn(game.File{Path: file}, nil, map[string]string{id: was.New}).Files {
		was = was.Then(change)
	}
	return map[string]string{id: was.New}
}

// findObject returns the object at the request's address, and its name before the rename.
func (n *planner) findObject(lvl *level.Level) (o namedObject, old string, err error) {
	found, err := lvl.Find(n.Old)
	if err == nil {
		o = objectIn(lvl, found)
		old = tree.Name(o.node)
		if former := o.formerNames(); old == n.New {
			old = ""
			if len(former) > 0 && !o.node.Is(store.Inner) {
				old = former[len(former)-1]
			}
		}
		return o, old, nil
	}
	a, malformed := address.Parse(n.Old)
	if malformed != nil || a.Property != "" {
		a = address.Address{Steps: []address.Step{{Text: n.Old}}} // a name that should have been quoted
	}
	last := &a.Steps[len(a.Steps)-1]
	old, last.Text = last.Text, n.New
	renamed, _ := lvl.FindAll(a.String())
	for _, candidate := range renamed {
		o = objectIn(lvl, candidate)
		if tree.Name(o.node) == n.New && !o.node.Is(store.Inner) && (slices.Contains(o.formerNames(), old) || n.Forget && len(renamed) == 1) {
			return o, old, nil
		}
	}
	return o, "", err
}

// vetObject refuses a new name that old save games would take for another object's, or
// that can't be given here.
func (n *planner) vetObject(o namedObject) error {
	pos := o.pos()
	if o.node.Is(store.Inner) && o.node.Rec.Own(store.NameSlot).State != store.Present {
		return report.Errorf(pos, diag.UnknownObject, "this object is a prefab's; rename it in %s", diag.Printable(pos.File))
	}
	if o.node.Parent == nil && !n.Forget {
		return report.Errorf(pos, diag.FormerName, "save games know a level by its root's name, and old ones would be refused; give --forget to rename it all the same")
	}
	hadIt := slices.Contains(o.formerNames(), n.New)
	for node := range tree.Current.Walk(o.loader.Tree().Root()) {
		other, isSibling := namedObject{o.loader, node}, node.Parent == o.node.Parent
		if node == o.node || hadIt || node.Is(store.Inner) && !isSibling {
			continue
		}
		switch isNamesake := names.Alike(tree.Name(node), n.New); {
		case isNamesake && isSibling:
			return report.Errorf(other.pos(), diag.Repeated, "collision: there is an object %s beside it already", report.Quote(tree.Name(node)))
		case isNamesake:
			n.warn(other.pos(), "this object has the new name too, which alone will no longer be an address")
		case node.Class() == o.node.Class() && slices.Contains(other.formerNames(), n.New):
			return report.Errorf(other.pos(), diag.Repeated, "collision: old save games know this object as %s; take that out of its %s first",
				report.Quote(n.New), store.FormerNames)
		}
	}
	return nil
}

// remember returns the former names after a rename. Going back a step leaves no trace, and
// an empty name records that there was none.
func remember(former []string, old, name string) []string {
	switch {
	case len(former) > 0 && former[len(former)-1] == name:
		return former[:len(former)-1]
	case slices.Contains(former, old):
		return former
	}
	return append(former, old)
}
