package merge

import "testing"

// TreatAsLarge makes small files take the way of large ones, until a test ends.
func TreatAsLarge(t *testing.T) {
	usual := mostShown
	mostShown = 3
	t.Cleanup(func() { mostShown = usual })
}
