package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/propbag/propbag/diag"
)

// converse runs the console for a person.
func (s *consoleSession) converse(in *os.File) error {
	var screen io.Writer
	for _, w := range []io.Writer{s.err, s.out} {
		if isTerminal(w) {
			screen = w
		}
	}
	if screen == nil || os.Getenv("TERM") == "dumb" {
		lines := bufio.NewReader(in)
		return s.dialogue(func(prompt string) (string, error) {
			_, _ = io.WriteString(s.err, prompt) // only a courtesy
			return lines.ReadString('\n')
		})
	}
	editor := &consoleEditor{keys: bufio.NewReader(in), screen: screen, complete: s.console.Complete}
	return s.dialogue(func(prompt string) (string, error) {
		// The terminal is raw only while a line is typed, so that Ctrl-C can stop a command.
		state, err := term.MakeRaw(int(in.Fd()))
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(int(in.Fd()), state) }()
		return editor.readLine(prompt)
	})
}

// dialogue runs the lines that read gives. With unsaved edits it takes two
// requests in a row to end it.
func (s *consoleSession) dialogue(read func(prompt string) (string, error)) error {
	defer s.leave()
	_, _ = fmt.Fprintf(s.err, "%s: \"help\" lists the commands, and Tab completes them.\n", diag.Printable(s.level.Name()))
	for warned := false; ; {
		prompt, unsaved := "> ", s.level.Blueprint().Unsaved()
		if unsaved {
			prompt = "*> "
		}
		line, err := read(prompt)
		switch quitting := errors.Is(err, io.EOF) || consoleQuits(line); {
		case quitting && (warned || !unsaved):
			return nil
		case quitting:
			warned = true
			_, _ = fmt.Fprintln(s.err, `There are unsaved edits: "save" writes them, and quitting again drops them.`)
		case err != nil:
			return err
		default:
			warned = false
			if _, err := s.exec(line, diag.Position{}); err != nil {
				return err
			}
		}
	}
}

// consoleEditor reads lines from a raw terminal, with history and completion.
type consoleEditor struct {
	keys     *bufio.Reader
	screen   io.Writer
	complete func(line string) (start int, words []string)
	terminal *term.Terminal
	history  consoleHistory
	width    int
	// pending is what the last key stands for.
	pending string
}

// consoleKeys respells keys that term.Terminal doesn't know, and Ctrl-C, which it
// takes for the end of the input, as "go to the end, and clear to the start".
var consoleKeys = map[string]string{
	"\x03": "\x05\x15", "\x1b[1~": "\x01", "\x1b[4~": "\x05", "\x1bOH": "\x01", "\x1bOF": "\x05",
}

// Read gives one key at a time, so that a terminal that is dropped holds no input.
func (e *consoleEditor) Read(p []byte) (int, error) {
	if e.pending == "" {
		if _, err := e.keys.Peek(1); err != nil {
			return 0, err
		}
		waiting, _ := e.keys.Peek(e.keys.Buffered())
		used := 1
		e.pending = string(waiting[:1])
		for key, meaning := range consoleKeys {
			if len(waiting) >= len(key) && string(waiting[:len(key)]) == key {
				e.pending, used = meaning, len(key)
			}
		}
		_, _ = e.keys.Discard(used) // they are buffered
	}
	n := copy(p, e.pending)
	e.pending = e.pending[n:]
	return n, nil
}

func (e *consoleEditor) Write(p []byte) (int, error) { return e.screen.Write(p) }

func (e *consoleEditor) readLine(prompt string) (string, error) {
	// A term.Terminal can't go on after Ctrl-D, so each line has its own.
	e.terminal = term.NewTerminal(e, prompt)
	e.terminal.History, e.terminal.AutoCompleteCallback = &e.history, e.onKey
	e.width = 80
	if f, ok := e.screen.(*os.File); ok {
		if width, height, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			e.width = width
			_ = e.terminal.SetSize(width, height) // nothing is drawn yet
		}
	}
	line, err := e.terminal.ReadLine()
	if err != nil {
		_, _ = io.WriteString(e.screen, "\r\n")
	}
	return line, err
}

// onKey completes as far as the offers agree, and where they don't, lists them.
func (e *consoleEditor) onKey(line string, cursor int, key rune) (string, int, bool) {
	const mostShown = 60
	if key != '\t' {
		return "", 0, false
	}
	start, words := e.complete(line[:cursor])
	typed := line[start:cursor]
	if quit := "quit"; strings.TrimSpace(line[:start]) == "" && strings.HasPrefix(quit, typed) {
		words = append(words, quit)
	}
	if len(words) == 0 {
		return "", 0, false
	}
	common := words[0]
	for _, word := range words {
		for !strings.HasPrefix(word, common) {
			_, size := utf8.DecodeLastRuneInString(common)
			common = common[:len(common)-size]
		}
	}
	if len(words) == 1 && !strings.HasSuffix(common, ".") && !strings.HasSuffix(common, "=") && (!strings.HasPrefix(common, "/") || strings.Contains(common, ".")) {
		common += " "
	}
	if len(words) == 1 || len(common) > len(typed) {
		return line[:start] + common + line[cursor:], start + len(common), true
	}
	if len(words) > mostShown {
		words = append(words[:mostShown], fmt.Sprintf("and %d more", len(words)-mostShown))
	}
	_, _ = io.WriteString(e.terminal, consoleWrap(words, e.width)) // a dead terminal fails the next read
	return "", 0, false
}

func consoleWrap(words []string, width int) (text string) {
	row := words[0]
	for _, word := range words[1:] {
		if utf8.RuneCountInString(row+"  "+word) < width {
			row += "  " + word
		} else {
			text, row = text+row+"\n", word
		}
	}
	return text + row + "\n"
}

// consoleHistory is a term.History without blank lines and repeats.
type consoleHistory []string

func (h *consoleHistory) Add(line string) {
	if strings.TrimSpace(line) != "" && (h.Len() == 0 || h.At(0) != line) {
		*h = append(*h, line)
	}
}

func (h *consoleHistory) Len() int        { return len(*h) }
func (h *consoleHistory) At(i int) string { return (*h)[len(*h)-1-i] }
