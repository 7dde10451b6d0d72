package xmlsrc

import "github.com/propbag/propbag/internal/splice"

// Rename returns the patches that give both of an element's tags another name.
func (e *Element) Rename(name string) []splice.Patch {
	spelled, length := EncodeNameIn(e.File, name), len(e.Spelling())
	patches := []splice.Patch{splice.Replace(e.Start+len("<"), e.Start+len("<")+length, spelled)}
	if !e.SelfClosing() {
		patches = append(patches, splice.Replace(e.CloseStart+len("</"), e.CloseStart+len("</")+length, spelled))
	}
	return patches
}
