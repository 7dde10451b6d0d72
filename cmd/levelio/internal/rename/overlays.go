package rename

import (
	"regexp"

	"github.com/propbag/propbag/internal/game"
)

// warnOfOverlays finds the old name in the overlays' files, which a rename doesn't rewrite.
func (n *planner) warnOfOverlays(paths []string) {
	if n.Old == "" {
		return
	}
	word := regexp.MustCompile(`(?i)(?:^|[^\pL\pN_])(` + regexp.QuoteMeta(n.Old) + `)(?:[^\pL\pN_]|$)`)
	for _, f := range n.project.OverlayFiles(paths...) {
		if f.Role == game.Unrelated || f.Role == game.Script {
			continue
		}
		_, text, err := game.Read(f.Path)
		if err != nil {
			continue // check reports it
		}
		for _, match := range word.FindAllStringSubmatchIndex(text.Text, 20) {
			n.warn(text.Position(match[2]), "this overlay may use the old name; overlays are not rewritten")
		}
	}
}
