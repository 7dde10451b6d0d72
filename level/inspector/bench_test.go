package inspector

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
)

// largeSession is of a level of 100,000 objects.
func largeSession(b *testing.B) *session {
	b.Helper()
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
	return newSession(lvl, Options{}, func() {})
}

// BenchmarkSync measures what a page takes of the game's frame, at 100,000 objects.
func BenchmarkSync(b *testing.B) {
	s, revision := largeSession(b), 0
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

// BenchmarkScan measures the requests that look at each of 100,000 objects: over how many frames
// one is spread, and how much it takes of the median and of the worst of those.
func BenchmarkScan(b *testing.B) {
	s := largeSession(b)
	s.everything() // a page has made the first walk
	for _, c := range []struct{ name, verb, request string }{
		{"word", "search", `{"query": "g999"}`},
		{"comparison", "search", `{"query": "pos.z>50"}`},
		{"typo", "search", `{"query": "boks"}`},
		{"table", "table", `{"class": "box", "sort": "pos", "descending": true}`},
		{"cells", "cells", `{"object": [{"from": 2, "to": 51}], "columns": ["pos", "size", "color", "density"]}`},
		{"referrers", "referrers", `{"object": "g999"}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			var frames []time.Duration
			inFrame := func(work func()) error {
				start := time.Now()
				work()
				frames = append(frames, time.Since(start))
				return nil
			}
			for b.Loop() {
				if err := runStaged(s, c.verb, c.request, inFrame); err != nil {
					b.Fatal(err)
				}
			}
			slices.Sort(frames)
			b.ReportMetric(float64(len(frames))/float64(b.N), "frames")
			b.ReportMetric(frames[len(frames)/2].Seconds()*1000, "median-ms/frame")
			b.ReportMetric(frames[len(frames)-1].Seconds()*1000, "worst-ms/frame")
		})
	}
}

func runStaged(s *session, verb, request string, inFrame nextFrame) error {
	c, err := verbs[verb]([]byte(request))
	if err != nil {
		return err
	}
	var answer any
	_ = inFrame(func() { answer, err = c(s) }) // a benchmark's frames don't fail
	if rest, ok := answer.(staged); ok && err == nil {
		_, err = rest(inFrame)
	}
	return err
}
