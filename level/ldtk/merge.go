package ldtk

import (
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/level/ldtk/internal/projectmerge"
)

var merger = projectmerge.Format{LinearGap: linearGap, Replace: func(text string, old, to *node) []splice.Patch {
	p := patcher{layout: layoutOf(text), text: text}
	p.replace(old, to)
	return p.patches
}}

func (format) Outline(text string, c merge.Context) (*merge.Outline, error) {
	return merger.Outline(text, c)
}

func (format) Align(texts [3]string, c merge.Context) (merge.Aligned, error) {
	return merger.Align(texts, c)
}
