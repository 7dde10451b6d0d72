package ldtk

import (
	"fmt"

	"github.com/propbag/propbag/diag"
)

// version is that of a project's JSON, as 100 times its major number plus its minor.
type version int

const (
	oldestRead    version = 9
	oldestWritten version = 100
	// firstWithWorldPositions gives entities __worldX and __worldY.
	firstWithWorldPositions version = 104
	// firstWithTocData has instancesData in its table of contents, and instances only on request.
	firstWithTocData version = 105
	newestKnown      version = 105
)

func (v version) String() string { return fmt.Sprintf("%d.%d", v/100, v%100) }

// readVersion also decides whether the project may be written.
func (r *reader) readVersion(v value) {
	if v.absent() {
		return
	}
	var major, minor uint8
	if _, err := fmt.Sscanf(v.text(), "%d.%d", &major, &minor); err != nil {
		v.fail("LDtk has a version such as 1.5.3 here, not %s", v.spelling())
		return
	}
	r.version = version(major)*100 + version(minor)
	switch {
	case r.version < oldestRead:
		v.fail("the project is of LDtk %v, and the oldest that can be read is %v; save it with a newer LDtk", r.version, oldestRead)
	case r.version < oldestWritten:
		r.readOnly = fmt.Sprintf("a project of LDtk %v is only read; save it with LDtk %v or later to edit it", r.version, oldestWritten)
	case r.version > newestKnown:
		r.readOnly = fmt.Sprintf("the project is of LDtk %v, and is only read, since the newest that is known is %v", r.version, newestKnown)
		v.report(diag.Note, diag.Unused, "%s", r.readOnly)
	}
}
