//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain is the tool itself when git runs this program through a link of that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "levelio" {
		main()
	}
	os.Exit(m.Run())
}

// isolateGit makes git read no configuration but a repository's own, and a user's name.
func isolateGit(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "") // so that it is put back
			_ = os.Unsetenv(name)
		}
	}
	folder := t.TempDir()
	config := filepath.Join(folder, "gitconfig")
	writeFile(t, config, "[user]\nname = Tester\nemail = tester@example.invalid\n"+
		"[core]\nattributesFile = /dev/null\nexcludesFile = /dev/null\n")
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": config, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1", "GIT_EDITOR": "true",
		"GIT_CEILING_DIRECTORIES": filepath.Dir(folder),
	} {
		t.Setenv(name, value)
	}
}

// repository changes into a new repository that has committed some files, and whose git finds
// this program as levelio.
func repository(t *testing.T, files map[string]string) {
	t.Helper()
	isolateGit(t)
	bin := t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(bin, "levelio"))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Chdir(t.TempDir())
	git(t, "init", "-q", "-b", "main")
	commit(t, files)
}

func git(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "git", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return string(out)
}

func commit(t *testing.T, files map[string]string) {
	t.Helper()
	for name, text := range files {
		writeFile(t, name, text)
	}
	git(t, "add", "-A")
	git(t, "commit", "-q", "-m", "change")
}

func gitSetup(t *testing.T, args ...string) result {
	t.Helper()
	r := levelio(t, append([]string{"git-setup"}, args...)...)
	if r.code != 0 {
		t.Fatalf("git-setup fails: %+v", r)
	}
	return r
}

func wantText(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s is\n%s\nwant\n%s", what, got, want)
	}
}

func wantPart(t *testing.T, what, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("%s is\n%s\nwant it to have %q", what, got, part)
	}
}

func crateLevel(density, friction int) string {
	return fmt.Sprintf("<level>\n\t<crate name=\"a\" density=\"%d\" friction=\"%d\"/>\n</level>\n", density, friction)
}

var oddNames = []string{"levels/yard.xml", "-x.xml", "#it's \"$(odd)\" [1]*.xml", "a b/\\é\t!.XML"}

func crateLevels(density, friction int) map[string]string {
	files := map[string]string{}
	for _, name := range oddNames {
		files[name] = crateLevel(density, friction)
	}
	return files
}

func TestGitMergesRebasesAndPicksChangesToOneLineAfterGitSetup(t *testing.T) {
	for _, verb := range []string{"merge", "rebase", "cherry-pick"} {
		t.Run(verb, func(t *testing.T) {
			repository(t, crateLevels(1, 1))
			gitSetup(t)
			commit(t, nil)
			git(t, "checkout", "-q", "-b", "other")
			commit(t, crateLevels(2, 1))
			git(t, "checkout", "-q", "main")
			commit(t, crateLevels(1, 3))
			git(t, verb, "other")
			for _, name := range oddNames {
				wantText(t, name, readFile(t, name), crateLevel(2, 3))
			}
			wantText(t, "the status", git(t, "status", "--porcelain"), "")
		})
	}
}

func TestGitStopsAtATrueConflictWithMarkersOfTheConfiguredSize(t *testing.T) {
	repository(t, map[string]string{"a.xml": crateLevel(1, 1), ".gitattributes": "*.xml conflict-marker-size=9\n"})
	gitSetup(t)
	commit(t, nil)
	git(t, "checkout", "-q", "-b", "other")
	commit(t, map[string]string{"a.xml": crateLevel(2, 1)})
	git(t, "checkout", "-q", "main")
	commit(t, map[string]string{"a.xml": crateLevel(3, 1)})
	out, _ := exec.CommandContext(t.Context(), "git", "merge", "other").CombinedOutput()
	wantPart(t, "git's output", string(out), "density")
	wantText(t, "the status", git(t, "status", "--porcelain"), "UU a.xml\n")
	wantPart(t, "the file", readFile(t, "a.xml"), "\n=========\n")
}

func TestGitDiffShowsValuesAfterGitSetup(t *testing.T) {
	repository(t, crateLevels(1, 1))
	gitSetup(t)
	commit(t, crateLevels(2, 1))
	out := git(t, "diff", "HEAD~", "--", ":!.gitattributes")
	if got := strings.Count(out, "density"); got != len(oddNames) || strings.Contains(out, "friction") {
		t.Errorf("git diff gives\n%s\nwant one density for each file, and no friction", out)
	}
}

func TestGitSetupClaimsOnlyTheGamesDataAndKeepsWhatIsThere(t *testing.T) {
	const attributes = "# ours\r\n*.png binary\r\nlevels2/big.xml merge=lfs\r\ntemplates.xml diff=html"
	repository(t, map[string]string{
		".gitattributes": attributes, ".gitignore": "build\n", "build/out.xml": crateLevel(1, 1),
		"levels/a.xml": crateLevel(1, 1), "levels/b.xml": crateLevel(1, 1), "templates.xml": "<templates/>",
		"levels2/a.xml": crateLevel(1, 1), "levels2/big.xml": crateLevel(1, 1),
		"mixed/a.xml": crateLevel(1, 1), "mixed/pom.xml": "<project/>", "package.json": `{"name": "game"}`,
		"tool/options.xml": `<options><option key="a"/></options>`,
	})
	r := gitSetup(t)
	wantText(t, ".gitattributes", readFile(t, ".gitattributes"), attributes+"\r\n/levels/*.xml merge=level diff=level\r\n"+
		"/levels2/a.xml merge=level diff=level\r\n/mixed/a.xml merge=level diff=level\r\n/templates.xml merge=level\r\n")
	wantPart(t, "the output", r.out, "merge.level.driver = levelio merge --name %P --marker-size %L %O %A %B")
	wantPart(t, "the notes", r.err, "levels2/big.xml is left alone")
	wantPart(t, "the notes", r.err, "passed over tool/options.xml")
	wantText(t, "the output for a given folder", gitSetup(t, "tool").out, "added to .gitattributes:\n  /tool/*.xml merge=level diff=level\n")
}

func TestGitSetupChangesNothingInADryRunOrASecondRun(t *testing.T) {
	repository(t, crateLevels(1, 1))
	config := readFile(t, ".git/config")
	wantPart(t, "the output", gitSetup(t, "--dry-run").out, "would add to .gitattributes:\n")
	wantText(t, "the status", git(t, "status", "--porcelain"), "")
	wantText(t, "the configuration", readFile(t, ".git/config"), config)

	git(t, "config", "diff.level.command", "levelio diff --all --git")
	wantPart(t, "the notes", gitSetup(t).err, `diff.level.command stays "levelio diff --all --git"`)
	config, attributes := readFile(t, ".git/config"), readFile(t, ".gitattributes")
	wantText(t, "the second output", gitSetup(t).out, "nothing to change\n")
	wantText(t, "the configuration", readFile(t, ".git/config"), config)
	wantText(t, ".gitattributes", readFile(t, ".gitattributes"), attributes)
}

func TestGitSetupWorksFromASubfolderOfAWorktree(t *testing.T) {
	repository(t, map[string]string{"levels/a.xml": crateLevel(1, 1), "src/main.go": ""})
	other := filepath.Join(t.TempDir(), "other")
	git(t, "worktree", "add", "-q", other)
	t.Chdir(filepath.Join(other, "src"))
	gitSetup(t)
	wantText(t, ".gitattributes", readFile(t, "../.gitattributes"), "/levels/*.xml merge=level diff=level\n")
	wantPart(t, "the driver", git(t, "config", "merge.level.driver"), "levelio merge")
}

func TestGitSetupSaysWhatIsMissing(t *testing.T) {
	repository(t, map[string]string{"readme.txt": ""})
	wantPart(t, "the error", levelio(t, "git-setup").err, "found no level")
	wantPart(t, "the error", levelio(t, "git-setup", "nowhere").err, "nowhere")
	t.Chdir(t.TempDir())
	wantPart(t, "the error", levelio(t, "git-setup").err, "git rev-parse")
}
