package repocheck

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var repository = os.DirFS("../..")

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func pages(t *testing.T) []string {
	t.Helper()
	names, err := fs.Glob(repository, "docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(names, "README.md")
}

// squeeze drops the layout that differs between a file and an excerpt of it.
func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }

func TestGoSnippetsAreExcerptsOfCompiledFiles(t *testing.T) {
	var compiled strings.Builder
	err := fs.WalkDir(repository, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && (d.Name() == "testdata" || d.Name() == ".git") {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ".go") {
			compiled.WriteString(squeeze(read(t, name)) + "\n")
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages(t) {
		if page == "docs/tutorial.md" { // its test in cmd/levelio compiles and runs its snippets
			continue
		}
		for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read(t, page), -1) {
			if !strings.Contains(compiled.String(), squeeze(block[1])) {
				t.Errorf("%s has a snippet that no Go file has:\n%s", page, block[1])
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	punctuation, code := regexp.MustCompile(`[^a-z0-9 -]`), regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	for _, page := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(code.ReplaceAllString(read(t, page), ""), -1) {
			target := page
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			_, err := fs.Stat(repository, target)
			found := err == nil && link[2] == ""
			if err == nil && !found {
				for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(read(t, target), -1) {
					found = found || strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == link[2]
				}
			}
			if !found {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
}
