package gitsetup

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// linesFor returns lines of .gitattributes that give some of the repository's files the attributes
// that they need, and no other file any. Where all files of one folder and ending need the
// same, one pattern covers them and those to come.
func linesFor(all []string, needs map[string]string) []string {
	groups := map[string][]string{}
	for _, file := range all {
		groups[wildcardFor(file)] = append(groups[wildcardFor(file)], file)
	}
	var lines []string
	for wildcard, files := range groups {
		first := needs[files[0]]
		differs := func(file string) bool { return needs[file] != first }
		if first != "" && wildcard != "" && !slices.ContainsFunc(files, differs) {
			lines = append(lines, quote(wildcard)+first)
			continue
		}
		for _, file := range files {
			if needs[file] != "" {
				lines = append(lines, quote("/"+literal(file))+needs[file])
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// wildcardFor returns the pattern of the files with one's folder and ending. It returns "" where
// that would claim too much, as /*.xml would claim a build file that someone adds tomorrow.
func wildcardFor(file string) string {
	folder, ending := path.Dir(file), endingOf(file)
	if ending == "" || folder == "." && isCommon(ending) {
		return ""
	}
	return path.Join("/", literal(folder), "*"+literal(ending))
}

// endingOf returns a file's extension, with the one before it if that only wraps, as in .xml.gz.
func endingOf(file string) string {
	name := filepath.Base(file)
	last := path.Ext(name)
	if lower := strings.ToLower(last); lower == ".gz" || lower == ".mp3" {
		if inner := endingOf(strings.TrimSuffix(name, last)); inner != "" && inner != "." {
			return inner + last
		}
		return ""
	}
	return last
}

// isCommon reports whether other programs use an ending too.
func isCommon(ending string) bool {
	return !slices.Contains([]string{".tmx", ".tmj", ".tsj", ".tx", ".tj", ".ldtk", ".ldtkl"}, strings.ToLower(ending))
}

var literal = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`).Replace

// quote writes a pattern as a string of C, if it has a character that would end it.
func quote(pattern string) string {
	if !strings.ContainsFunc(pattern, func(r rune) bool { return r <= ' ' || r == '"' || r == 0x7f }) {
		return pattern
	}
	var quoted strings.Builder
	for _, b := range []byte(pattern) {
		switch {
		case b == '"' || b == '\\':
			quoted.WriteString(`\` + string(b))
		case b < ' ' || b == 0x7f:
			fmt.Fprintf(&quoted, `\%03o`, b)
		default:
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}
