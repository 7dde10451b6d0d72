package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/term"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/describe"
	"github.com/propbag/propbag/internal/textfile"
)

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// sources has the files that diagnostics have quoted. It is nil for one that can't be read.
type sources map[string]*textfile.File

func (a *app) sourceLine(pos diag.Position) string {
	f, known := a.sources[pos.File]
	if !known {
		f = readText(pos.File)
		if a.sources == nil || len(a.sources) > 16 {
			a.sources = sources{}
		}
		a.sources[pos.File] = f
	}
	if f == nil {
		return ""
	}
	return f.Line(pos.Line)
}

func readText(path string) *textfile.File {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > textfile.DefaultLimit {
		return nil
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	f, _ := textfile.Decode(path, string(raw), textfile.DefaultLimit)
	return f
}

// printer shows source lines, and colour if w is a terminal.
func (a *app) printer(w io.Writer) diag.Printer {
	return diag.Printer{Line: a.sourceLine, Color: isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// report prints diagnostics to standard error. It sums up the repeats of a
// warning, so that they don't bury the result.
func (a *app) report(list diag.List) {
	const mostWarnings = 20
	printer, seen, hidden := a.printer(a.err), map[string]bool{}, 0
	for _, d := range list {
		if d.Severity != diag.Error && (seen[d.Message] || len(seen) >= mostWarnings) {
			hidden++
			continue
		}
		seen[d.Message] = true
		_ = printer.Print(a.err, d) // there is nowhere left to say that stderr failed
	}
	if hidden > 0 {
		_, _ = fmt.Fprintf(a.err, "levelio: %d more like these; \"levelio check\" reports them all\n", hidden)
	}
}

// complain prints an error that has no position.
func (a *app) complain(err error) {
	_, _ = fmt.Fprintf(a.err, "levelio: %s\n", describe.Lines(strings.TrimSpace(err.Error())))
}

// buffered runs write on standard output, and returns the first error of either.
func (a *app) buffered(write func(w *bufio.Writer) error) error {
	w := bufio.NewWriter(a.out)
	err := write(w)
	if flushed := w.Flush(); err == nil {
		return flushed
	}
	return err
}

// toJSON returns a value as one line of JSON that is safe for a terminal.
func toJSON[T any](value T) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // the tool encodes only strings, whole numbers and structs of them
	}
	text := strings.TrimSuffix(out.String(), "\n")
	if diag.Printable(text) == text {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if r < unicode.MaxASCII {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}
