package python_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector"
)

func TestTheScriptFindsReadsAndSets(t *testing.T) {
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip("python3 is not on PATH")
	}
	lvl, err := level.Load(os.DirFS("../../testdata"), "yard.xml", level.Options{Logger: zap.NewNop()})
	if err != nil {
		t.Fatal(err)
	}
	in := inspector.New(lvl, inspector.Options{Patience: time.Minute, Journal: "off"})
	url, err := in.Listen("")
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := in.Close(); err != nil {
			t.Error(err)
		}
	}()
	tune := func(args ...string) (output []byte, err error) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			output, err = exec.CommandContext(t.Context(), python, append([]string{"tune.py", url}, args...)...).CombinedOutput()
		}()
		for {
			select {
			case <-in.Ready():
				in.Poll()
			case <-done:
				return output, err
			}
		}
	}

	const want = "/level/crate[1].density = '1.1' (template)\n/level/crate[1].density = '2.5' (override)\n"
	if output, err := tune("crate1", "density", "2.5"); err != nil || strings.ReplaceAll(string(output), "\r", "") != want {
		t.Errorf("%v: %s", err, output)
	}
	if output, err := tune("crate1", "density", "heavy"); err == nil || !strings.Contains(string(output), `tune.py: crate.density: "heavy"`) {
		t.Errorf("%v: %s", err, output)
	}
	if text, err := lvl.Get("crate1.density"); text != "2.5" {
		t.Errorf("the game has %q, %v", text, err)
	}
}
