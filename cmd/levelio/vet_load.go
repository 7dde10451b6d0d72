package main

// This file loads the Go packages that "levelio vet" checks.

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/propbag/propbag/internal/game"
)

func vetLoad(ctx context.Context, patterns []string, tags string) (all []*packages.Package, err error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("vet needs the go command, which is not in the PATH")
	}
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	byFolder := map[string][]string{}
	for _, pattern := range patterns {
		folder, inFolder := placePattern(pattern)
		byFolder[folder] = append(byFolder[folder], inFolder)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		config := &packages.Config{Context: ctx, Mode: packages.LoadAllSyntax, Dir: folder}
		if tags != "" {
			config.BuildFlags = []string{"-tags=" + tags}
		}
		loaded, err := packages.Load(config, byFolder[folder]...)
		if err != nil {
			return nil, goError(err)
		}
		all = append(all, loaded...)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s matches no Go package", strings.Join(patterns, " "))
	}
	for _, pkg := range all {
		if len(pkg.GoFiles) == 0 && len(pkg.Errors) > 0 { // the pattern is wrong, and not the code
			return nil, errors.New(pkg.Errors[0].Msg)
		}
	}
	return all, nil
}

// placePattern returns the folder in which to ask go for a pattern, and the pattern from there.
// Go finds a folder's package only from within its module, and "game" only as "./game".
func placePattern(pattern string) (folder, inFolder string) {
	path, isTree := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
	module, inModule := game.ModuleFolder(path)
	if info, err := os.Stat(path); err != nil || !info.IsDir() || !inModule {
		return "", pattern
	}
	if ours, _ := game.ModuleFolder("."); module == ours {
		if !build.IsLocalImport(path) && !filepath.IsAbs(path) {
			pattern = "./" + pattern
		}
		return "", pattern
	}
	absolute, _ := filepath.Abs(path)
	inFolder = "." + filepath.ToSlash(strings.TrimPrefix(absolute, module))
	if isTree {
		inFolder += "/..."
	}
	return module, inFolder
}

// goError leaves only the words of the go command.
func goError(err error) error {
	if _, words, ok := strings.Cut(err.Error(), "stderr: "); ok {
		return errors.New(strings.TrimSpace(words))
	}
	return err
}

func isUncompiled(pkg *packages.Package) bool { return pkg.IllTyped || len(pkg.Errors) > 0 }

// compileError names the packages that can't be checked, with the first cause.
func compileError(loaded []*packages.Package) error {
	var unchecked []string
	for _, pkg := range loaded {
		if isUncompiled(pkg) {
			unchecked = append(unchecked, pkg.PkgPath)
		}
	}
	for pkg := range packages.Postorder(loaded) {
		if len(pkg.Errors) == 0 {
			continue
		}
		cause := pkg.Errors[0].Msg
		if place := pkg.Errors[0].Pos; place != "" {
			cause = game.NameLike(".", place) + ": " + cause
		}
		return fmt.Errorf("the code must compile first: %s (not checked: %s)", cause, strings.Join(unchecked, ", "))
	}
	return nil
}
