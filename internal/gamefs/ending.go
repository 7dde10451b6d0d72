package gamefs

import (
	"path"
	"path/filepath"
	"strings"
)

// Two endings say nothing about a file's format. Android games add the second to
// keep the packager from compressing a file again.
const (
	gzipEnding = ".gz"
	mp3Ending  = ".mp3"
)

var disguises = []string{"", gzipEnding, mp3Ending, gzipEnding + mp3Ending}

// cutEnding removes an ending in any letter case.
func cutEnding(name, ending string) (string, bool) {
	if at := len(name) - len(ending); at >= 0 && strings.EqualFold(name[at:], ending) {
		return name[:at], true
	}
	return name, false
}

// Split returns a file's name without its folder and endings, and in lower case
// the extension that tells its format: "maps/Cave.XML.gz" gives "Cave" and ".xml".
func Split(name string) (stem, extension string) {
	name, _ = cutEnding(path.Base(filepath.ToSlash(name)), mp3Ending)
	name, _ = cutEnding(name, gzipEnding)
	extension = path.Ext(name)
	return strings.TrimSuffix(name, extension), strings.ToLower(extension)
}

// Extension returns the extension that [Split] does.
func Extension(name string) string {
	_, extension := Split(name)
	return extension
}

// Gzipped reports whether a file's name promises compression.
func Gzipped(name string) bool {
	name, _ = cutEnding(name, mp3Ending)
	_, gzipped := cutEnding(name, gzipEnding)
	return gzipped
}
