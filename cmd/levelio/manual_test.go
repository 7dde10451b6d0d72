package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// shellWords splits a command line at spaces outside quotes.
func shellWords(line string) []string {
	var words []string
	quoted := regexp.MustCompile(`'[^']*'|"[^"]*"`)
	for _, word := range regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'"])+`).FindAllString(line, -1) {
		words = append(words, quoted.ReplaceAllStringFunc(word, func(q string) string { return q[1 : len(q)-1] }))
	}
	return words
}

// withSlashes trims a transcript, and on Windows spells its paths as the manual does.
func withSlashes(transcript string) string { return filepath.ToSlash(strings.TrimSpace(transcript)) }

func TestTheManualsTranscriptsAreTrue(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	ran := 0
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			project(t, nil)
			if err := os.CopyFS("testdata", os.DirFS(filepath.Join(root, "testdata"))); err != nil {
				t.Fatal(err)
			}
			for _, block := range regexp.MustCompile("(?s)```console(\n.*?)\n```").FindAllStringSubmatch(readFile(t, page), -1) {
				for _, exchange := range strings.Split(block[1], "\n$ ")[1:] {
					line, want, _ := strings.Cut(exchange, "\n")
					var got bytes.Buffer
					args := shellWords(strings.Replace(line, "go run ./cmd/levelio", "levelio", 1))
					run(t.Context(), args[1:], strings.NewReader(""), &got, &got)
					ran++
					if args[0] != "levelio" || withSlashes(got.String()) != withSlashes(want) {
						t.Errorf("$ %s\ngot:\n%s\nwant:\n%s", line, got.String(), want)
					}
				}
			}
		})
	}
	if ran == 0 {
		t.Error("no transcript was found")
	}
}
