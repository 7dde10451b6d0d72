package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
)

// editSession is "levelio edit" running in this process.
type editSession struct {
	t     *testing.T
	url   string
	lines chan string // of standard error
	code  chan int
}

func editStart(ctx context.Context, t *testing.T, args ...string) editSession {
	t.Helper()
	if os.Getenv("PROPBAG_JOURNAL") == "" {
		t.Setenv("PROPBAG_JOURNAL", t.TempDir())
	}
	s := editSession{t: t, lines: make(chan string, 1000), code: make(chan int, 1)}
	out, outWriter := io.Pipe()
	errOut, errWriter := io.Pipe()
	go func() {
		s.code <- run(ctx, append([]string{"edit"}, args...), new(bytes.Buffer), outWriter, errWriter)
		_, _ = outWriter.Close(), errWriter.Close() // closing a pipe never fails
	}()
	go func() {
		defer close(s.lines)
		for scanner := bufio.NewScanner(errOut); scanner.Scan(); {
			s.lines <- scanner.Text()
		}
	}()
	url, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("no URL: %s", <-s.lines)
	}
	s.url = strings.TrimSpace(url)
	return s
}

// await repeats a request until the answer holds want.
func (s editSession) await(verb, request, want string) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		response, err := http.Post(s.url+"api/"+verb, "application/json", strings.NewReader(request))
		if err != nil {
			s.t.Fatal(err)
		}
		answer, err := io.ReadAll(response.Body)
		if _ = response.Body.Close(); strings.Contains(string(answer), want) {
			return
		} else if time.Now().After(deadline) {
			s.t.Fatalf("%s: want %s in %s, %v", verb, want, answer, err)
		}
	}
}

func (s editSession) awaitLine(want string) {
	s.t.Helper()
	for line := range s.lines {
		if strings.Contains(line, want) {
			return
		}
	}
	s.t.Fatalf("it never said %q", want)
}

const editFriction = `{"object":"crate1","property":"friction","value":".4"}`

func TestEditSavesAndReloads(t *testing.T) {
	sampleGame(t)
	original := readFile(t, "yard.xml")
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	defer stop()
	s := editStart(ctx, t, "yard.xml")
	s.await("set", editFriction, `"unsaved":true`)
	s.await("save", "", `"unsaved":false`)
	if got := readFile(t, "yard.xml"); got != strings.Replace(original, `".2"`, `".4"`, 1) {
		t.Errorf("it saved:\n%s", got)
	}

	templates := readFile(t, "templates.xml")
	writeFile(t, "templates.xml", "<templates>\n<oops")
	s.awaitLine("templates.xml:2:")
	s.await("status", "", `"stale":"error"`)
	writeFile(t, "templates.xml", strings.Replace(templates, `"1.1"`, `"1.7"`, 1))
	s.await("get", `{"object":"crate1","property":"density"}`, `"value":"1.7"`)
	if stop(); <-s.code != 0 {
		t.Error("it failed")
	}
}

// interrupter returns what Ctrl-C does.
func interrupter(t *testing.T) func() {
	if runtime.GOOS == "windows" {
		t.Skip("a process can't interrupt itself on Windows")
	}
	return func() {
		self, err := os.FindProcess(os.Getpid())
		if err == nil {
			err = self.Signal(os.Interrupt)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestEditKeepsUnsavedEditsThroughAnInterrupt(t *testing.T) {
	interrupt := interrupter(t)
	sampleGame(t)
	original := readFile(t, "yard.xml")
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	defer stop()
	s := editStart(ctx, t, "yard.xml")
	s.await("set", editFriction, `"unsaved":true`)
	interrupt()
	s.awaitLine("edits are kept")
	if code := <-s.code; code != 0 || readFile(t, "yard.xml") != original {
		t.Errorf("exit %d, and the file is:\n%s", code, readFile(t, "yard.xml"))
	}
	s = editStart(ctx, t, "yard.xml")
	s.awaitLine("are back, and still unsaved")
	s.await("get", `{"object":"crate1","property":"friction"}`, `"value":".4"`)
	stop()
	<-s.code
}

func TestEditDropsEditsThatItCannotKeepOnlyOnASecondInterrupt(t *testing.T) {
	interrupt := interrupter(t)
	sampleGame(t)
	t.Setenv("PROPBAG_JOURNAL", "off")
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	defer stop()
	s := editStart(ctx, t, "yard.xml")
	s.await("set", editFriction, `"unsaved":true`)
	for _, want := range []string{"press Ctrl-C again", "edits are dropped"} {
		interrupt()
		s.awaitLine(want)
	}
	if code := <-s.code; code != exitFailure {
		t.Errorf("exit %d", code)
	}
}

func TestEditOfAFolderGuardsTheEditsOfAnyLevel(t *testing.T) {
	interrupt := interrupter(t)
	sampleGame(t)
	t.Setenv("PROPBAG_JOURNAL", "off")
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	defer stop()
	s := editStart(ctx, t)
	s.await("files", "", `"url":"level/yard.xml/"`)
	s.url += "level/yard.xml/"
	s.await("set", editFriction, `"unsaved":true`)
	interrupt()
	s.awaitLine("can't be kept (yard.xml:")
	s.await("saveall", "", `"saved":["yard.xml"]`)
	interrupt()
	if code := <-s.code; code != 0 {
		t.Errorf("exit %d", code)
	}
}

func TestEditRefusesBadArguments(t *testing.T) {
	sampleGame(t)
	for want, args := range map[string][]string{
		"absent.xml": {"absent.xml"}, "host:port": {"--listen", "7070", "yard.xml"}, "above 0": {"--size-unit", "0", "yard.xml"},
		"outside the game's root": {"--root", "prefabs", "."},
	} {
		if r := levelio(t, append([]string{"edit"}, args...)...); r.code == 0 || r.out != "" || !strings.Contains(r.err, want) {
			t.Errorf("%q: %+v", args, r)
		}
	}
}
