package inspector

import (
	"fmt"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
)

// BenchmarkSync measures what a page takes of the game's frame, at 100,000 objects.
func BenchmarkSync(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "<group name=\"g%d\" pos=\"%d 0 0\">\n", i, i)
		for j := range 99 {
			fmt.Fprintf(&text, "<box pos=\"0.5 1.25 %d\" size=\"1 2 3\" color=\"0.1 0.5 0.9\" density=\"2\"/>\n", j)
		}
		text.WriteString("</group>\n")
	}
	lvl, err := level.Read("big.xml", strings.NewReader("<level>"+text.String()+"</level>"), level.Options{Logger: zap.NewNop()})
	if err != nil {
		b.Fatal(err)
	}
	s, revision := newSession(lvl, Options{}, func() {}), 0
	sync := func() bool {
		answer, err := s.sync(syncRequest{Since: revision})
		if revision = answer.Revision; err != nil {
			b.Fatal(err)
		}
		return answer.More
	}
	b.Run("open", func(b *testing.B) {
		frames := 0
		for b.Loop() {
			s.mirror.detach()
			for frames, revision = 1, 0; sync(); {
				frames++
			}
		}
		b.ReportMetric(float64(frames), "frames")
	})
	for sync() {
		continue
	}
	b.Run("idle", func(b *testing.B) {
		for b.Loop() {
			sync()
		}
	})
	b.Run("walk", func(b *testing.B) {
		for b.Loop() {
			s.mirror.arrange()
		}
	})
	b.Run("problems", func(b *testing.B) {
		for b.Loop() {
			if _, err := s.problems(none{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}
