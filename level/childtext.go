package level

import (
	"fmt"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// warnOfChildText warns if an object has been given a property whose name a child with
// text has too. Whoever sets stats.hp beside <stats><hp>100</hp></stats> most likely
// means that text, which stays as it is.
func (l *Level) warnOfChildText(n *node, slot store.Slot) {
	r := n.Rec
	if n.First == nil {
		return
	}
	property := r.Table().Name(slot)
	if !l.loader.UsesClassLike(property) || r.Own(slot).State != store.Present { // the first spares most writes a search of the children
		return
	}
	child := n.First
	for child != nil && (tree.Current.Skips(child) || !strings.EqualFold(child.Class(), property)) {
		child = child.Next
	}
	if child == nil {
		return
	}
	text := strings.TrimSpace(l.text(child))
	if text == "" {
		return
	}
	// A program that passed a strict load, or leveltest, must go on passing.
	severity := diag.Warning
	if l.options.Strict || !l.started {
		severity = diag.Note
	}
	doubt := fmt.Errorf("%s.%s is set as a property, but the child element %s holds %s, and that text is not changed",
		n.Class(), property, report.Quote(child.Class()), report.Quote(text))
	child.Rec.Warn(store.Warning{Cause: "text in " + n.Class(), Severity: severity, Code: diag.Repeated, Err: doubt, Recheck: func() error {
		if slot, known := r.Table().Find(property); known && r.Own(slot).State == store.Present {
			return doubt
		}
		return nil
	}})
}
