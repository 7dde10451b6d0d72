package merge_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/level"
)

var (
	// objectLine is an object of several values that has a line to itself.
	objectLine = regexp.MustCompile(`(?m)^[ \t]*<(box|obstacle|decal|powerup|water)( +\w+="[^"\n]*"){3,} */>\r?\n`)
	valueText  = regexp.MustCompile(`"[^"]*"`)
)

// realLevels returns the texts of Smash Hit's levels by path.
func realLevels(t *testing.T) map[string]string {
	t.Helper()
	corpus := os.Getenv("PROPBAG_CORPUS")
	if corpus == "" {
		t.Skip("PROPBAG_CORPUS names no folder of real files")
	}
	levels, folder := map[string]string{}, os.DirFS(filepath.Join(corpus, "smashhit"))
	err := fs.WalkDir(folder, ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || !strings.Contains(path, ".xml") || strings.HasPrefix(path, "older-revisions") {
			return err
		}
		raw, err := fs.ReadFile(folder, path)
		if err != nil {
			return err
		}
		file, err := textfile.Decode(path, string(raw), 1<<30)
		if err == nil {
			levels[path] = file.Text
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return levels
}

func TestIndependentEditsOfRealLevelsWithoutNamesGiveTheBytesOfBoth(t *testing.T) {
	count := 0
	for path, text := range realLevels(t) {
		// An edit to one of two equal lines could as well be an edit to the other.
		lines := slices.DeleteFunc(objectLine.FindAllStringIndex(text, -1), func(l []int) bool {
			return strings.Count(text, strings.TrimSpace(text[l[0]:l[1]])) > 1 || strings.Count(text[:l[0]], "<!--") > strings.Count(text[:l[0]], "-->")
		})
		if len(lines) < 2 {
			continue
		}
		at := rand.New(rand.NewPCG(15, uint64(len(text)))).IntN(len(lines) - 1) //nolint:gosec // the test must repeat
		first, second := lines[at], lines[at+1]
		set := func(line []int, index int, value string) splice.Patch {
			span := valueText.FindAllStringIndex(text[line[0]:line[1]], -1)[index]
			return splice.Replace(line[0]+span[0], line[0]+span[1], `"`+value+`"`)
		}
		insert := func(before []int, value string) splice.Patch {
			return splice.Insert(before[0], valueText.ReplaceAllLiteralString(text[before[0]:before[1]], `"`+value+`"`))
		}
		for name, edits := range map[string][2]splice.Patch{
			"one object":               {set(first, 0, "71"), set(first, 2, "72")},
			"neighbours":               {set(first, 1, "71"), set(second, 1, "72")},
			"insertions":               {insert(first, "71"), insert(second, "72")},
			"an insertion and a value": {insert(second, "71"), set(second, 0, "72")},
			"a removal and a value":    {splice.Replace(first[0], first[1], ""), set(second, 0, "72")},
		} {
			with := func(patches ...splice.Patch) string { return splice.Apply(text, patches).String() }
			got := merged(t, path, text, with(edits[0]), with(edits[1]), level.Unsettled)
			count++
			if got != (outcome{text: with(edits[:]...)}) {
				t.Errorf("%s, %s at\n%s%s%s", path, name, text[first[0]:second[1]], got.conflicts, got.notes)
			}
		}
	}
	t.Log(count, "merges")
	if count == 0 {
		t.Error("the corpus has no such level")
	}
}
