package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// tutorial is the page whose blocks need a shell and Go. It has a test of its own.
const tutorial = "tutorial.md"

// fencedBlock is a code block of a page.
type fencedBlock struct {
	lineBefore string // the last line of prose, if the block follows one
	language   string
	text       string
}

func fencedBlocks(page string) []fencedBlock {
	var blocks []fencedBlock
	for _, match := range regexp.MustCompile("(?:(.*)\n+)?```(\\w*)\n((?s).*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, fencedBlock{lineBefore: match[1], language: match[2], text: match[3]})
	}
	return blocks
}

// exchange is a command of a transcript, and what it prints.
type exchange struct{ command, output string }

// exchanges splits a console block at its prompts. Other blocks have none.
func (b fencedBlock) exchanges() []exchange {
	if b.language != "console" {
		return nil
	}
	var exchanges []exchange
	for _, text := range strings.Split("\n"+b.text, "\n$ ")[1:] {
		command, output, _ := strings.Cut(text, "\n")
		exchanges = append(exchanges, exchange{command, output})
	}
	return exchanges
}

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
		if filepath.Base(page) == tutorial {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			project(t, nil)
			if err := os.CopyFS("testdata", os.DirFS(filepath.Join(root, "testdata"))); err != nil {
				t.Fatal(err)
			}
			for _, block := range fencedBlocks(readFile(t, page)) {
				for _, e := range block.exchanges() {
					var got bytes.Buffer
					args := shellWords(strings.Replace(e.command, "go run ./cmd/levelio", "levelio", 1))
					run(t.Context(), args[1:], strings.NewReader(""), &got, &got)
					ran++
					if args[0] != "levelio" || withSlashes(got.String()) != withSlashes(e.output) {
						t.Errorf("$ %s\ngot:\n%s\nwant:\n%s", e.command, got.String(), e.output)
					}
				}
			}
		})
	}
	if ran == 0 {
		t.Error("no transcript was found")
	}
}
