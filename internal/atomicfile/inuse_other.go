//go:build !windows

package atomicfile

// mayBeInUse is false where an open file stands in nobody's way.
func mayBeInUse(error) bool { return false }
