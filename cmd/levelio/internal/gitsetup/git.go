package gitsetup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// repository is the top folder of a working tree.
type repository string

func findRepository(ctx context.Context, folder string) (repository, error) {
	top, err := repository(folder).git(ctx, "", "rev-parse", "--show-toplevel")
	return repository(strings.TrimSuffix(top, "\n")), err
}

// git runs a command in the folder, and returns its output.
func (r repository) git(ctx context.Context, input string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin = string(r), strings.NewReader(input)
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(string(failed.Stderr)), failed.Error()))
	}
	return string(out), err
}

func fields(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// files returns the paths of the files that git has or would add, sorted. That leaves out what
// is ignored, and what is in another repository.
func (r repository) files(ctx context.Context) ([]string, error) {
	out, err := r.git(ctx, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	paths := fields(out)
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// drivers is the values of a file's merge and diff attributes, as git words them.
type drivers struct{ merge, diff string }

const unspecified = "unspecified"

func (r repository) drivers(ctx context.Context, paths []string) (map[string]drivers, error) {
	var input strings.Builder
	for _, path := range paths {
		input.WriteString(path + "\x00")
	}
	out, err := r.git(ctx, input.String(), "check-attr", "-z", "--stdin", "merge", "diff")
	found := map[string]drivers{}
	for answer := range slices.Chunk(strings.Split(out, "\x00"), 6) { // path, attribute and value, twice
		if len(answer) == 6 {
			found[answer[0]] = drivers{merge: answer[2], diff: answer[5]}
		}
	}
	return found, err
}

// settings returns the configuration that is in force, the user's own included.
func (r repository) settings(ctx context.Context) (map[string]string, error) {
	out, err := r.git(ctx, "", "config", "-z", "--list")
	values := map[string]string{}
	for _, entry := range fields(out) {
		key, value, _ := strings.Cut(entry, "\n")
		values[key] = value
	}
	return values, err
}
