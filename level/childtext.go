package level

import (
	"fmt"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

// warnOfChildText warns if an object has been given a property whose name a child with
// text has too. Whoever sets stats.hp beside <stats><hp>100</hp></stats> most likely
// means that text, which stays as it is.
func (s *scene) warnOfChildText(n *node, slot store.Slot) {
	if n.First == nil || n.Rec.Own(slot).State != store.Present {
		return
	}
	property := n.Rec.Table().Name(slot)
	if !s.foldedClasses[names.Fold(property)] { // which spares most writes a search of the children
		return
	}
	child := n.First
	for child != nil && (child.Is(notCurrent) || !strings.EqualFold(child.Class(), property)) {
		child = child.Next
	}
	if child == nil {
		return
	}
	text := strings.TrimSpace(s.text(child))
	if text == "" {
		return
	}
	// A program that passed a strict load, or leveltest, must go on passing.
	severity := diag.Warning
	if s.level.options.Strict || !s.level.started {
		severity = diag.Note
	}
	s.level.reporter.Once(n.Class(), property, "child text", func() diag.Diagnostic {
		return diag.Diagnostic{
			Pos: s.elementOf(child).start(), Severity: severity, Code: diag.Repeated,
			Message: fmt.Sprintf("%s.%s is set as a property, but the child element %s holds %s, and that text is not changed",
				n.Class(), property, report.Quote(child.Class()), report.Quote(text)),
		}
	})
}
