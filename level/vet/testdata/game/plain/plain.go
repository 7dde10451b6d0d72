// Package plain knows nothing of propbag.
package plain

type Material struct {
	Grip float32 `prop:",mni=0"`
}
