package replica

import (
	"fmt"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// SetOwner names the client that alone may change an object and those below it, or with nil none.
func (g *Log) SetOwner(n *tree.Node, p *Peer) error {
	if p != nil {
		if err := g.adopt(p); err != nil {
			return err
		}
	}
	g.object(n.Rec).owner = p
	return nil
}

// ownerOf returns nil if no client owns an object.
func (g *Log) ownerOf(n *tree.Node) *Peer {
	for ; n != nil; n = n.Parent {
		if o := g.byRecord[n.Rec]; o != nil && o.owner != nil {
			return o.owner
		}
	}
	return nil
}

// refusal is a change that was taken out of an update, since it would reach another client's object.
type refusal struct {
	node, owned *tree.Node
	name        string
}

// othersObject returns an object that a change would reach and that another client owns, or nil.
// A parameter reaches the objects that it sets.
func (in *incoming) othersObject(n *tree.Node, name string) *tree.Node {
	if owner := in.log.ownerOf(n); owner != nil && owner != in.peer {
		return n
	} else if !n.Is(store.Instance) {
		return nil
	}
	for inner, s := range prefab.SettersIn(n) {
		if !names.Alike(s.Parameter, name) {
			continue
		}
		if owned := in.othersObject(inner, inner.Rec.Table().Name(s.Slot)); owned != nil {
			return owned
		}
	}
	return nil
}

// vetOwner refuses only the changes themselves if they come from a peer, which may have made them
// before the object changed hands, and would send them for ever.
func (in *incoming) vetOwner(n *tree.Node, d *delta.Delta) error {
	allowed := d.Changes[:0]
	for _, c := range d.Changes {
		switch owned := in.othersObject(n, c.Name); {
		case owned == nil:
			allowed = append(allowed, c)
		case in.peer == nil:
			return n.Rec.Blame(c.Name, fmt.Errorf("%w: another client owns the object", ErrAuthority))
		default:
			in.refused = append(in.refused, refusal{n, owned, c.Name})
		}
	}
	d.Changes = allowed
	return nil
}

// correctRefused warns of the refused changes, and has the true values sent again.
func (in *incoming) correctRefused() {
	for _, r := range in.refused {
		slot, known := r.node.Rec.Table().Lookup(r.name)
		if !known || r.owned.Released() {
			continue
		}
		o := in.log.object(r.node.Rec)
		o.stamp(r.node.Rec.Table().Name(slot)).at = in.log.touch(o)
		if in.warnings.Admit(diag.Warning, diag.NotOwner) { // or else the path is not worth working out
			message := fmt.Sprintf("another client owns %s; the change to %s is refused", in.level.Tree.Path(r.owned), report.Quote(r.name))
			in.warnings.Append(diag.Diagnostic{Pos: updatePosition, Severity: diag.Warning, Code: diag.NotOwner, Message: message})
		}
	}
}
