package xmlsrc

import (
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/internal/textfile"
)

// Other programs take what stands before a colon in a name for a namespace's prefix,
// and refuse the file unless that is declared.
const escapedColon = "_x003A_"

func isReservedPrefix(prefix string) bool { return prefix == "xml" || prefix == "xmlns" }

// EncodeNameIn is [EncodeName] for a name that goes into an existing file. It keeps
// a colon only after a prefix that the file declares.
func EncodeNameIn(f *textfile.File, name string) string {
	encoded := EncodeName(name, f.Form)
	prefix, local, prefixed := strings.Cut(encoded, ":")
	if !prefixed || isReservedPrefix(prefix) || strings.Contains(f.Text, "xmlns:"+prefix+"=") {
		return encoded
	}
	return prefix + escapedColon + local
}

// escapeUndeclaredPrefixes escapes each colon in a tree's names whose prefix is
// declared neither above the tree nor on the way down to the name.
func escapeUndeclaredPrefixes(e *etree.Element, declared []string) {
	for _, a := range e.Attr {
		if a.Space == "xmlns" {
			declared = append(declared, a.Key)
		}
	}
	undeclared := func(prefix string) bool {
		return prefix != "" && !isReservedPrefix(prefix) && !slices.Contains(declared, prefix)
	}
	if undeclared(e.Space) {
		e.Space, e.Tag = "", e.Space+escapedColon+e.Tag
	}
	for i := range e.Attr {
		if a := &e.Attr[i]; undeclared(a.Space) {
			a.Space, a.Key = "", a.Space+escapedColon+a.Key
		}
	}
	for _, child := range e.Child {
		if c, ok := child.(*etree.Element); ok {
			escapeUndeclaredPrefixes(c, declared)
		}
	}
}
