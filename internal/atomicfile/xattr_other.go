//go:build unix && !linux && !darwin

package atomicfile

import "os"

func readAttributes(string) (map[string][]byte, error) { return nil, nil }

func writeAttributes(*os.File, map[string][]byte) error { return nil }
