package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// report prints rows as they are measured.
type report struct {
	out             io.Writer
	section, table  string
	targets, missed int
}

// The tables' headings.
const (
	comparisonTable = "measure | propbag | compared with | ratio | target | met"
	growthTable     = "cost of one | small | large | ratio | target | met"
	longGameTable   = "heap in a long game | after a tenth | at the end | growth | target | met"
)

// target is a goal and its outcome. The zero value is no goal.
type target struct {
	text string
	met  bool
}

func atLeast(ratio, goal float64) target {
	return target{fmt.Sprintf("at least %.3gx", goal), ratio >= goal}
}

func atMost(ratio, goal float64) target {
	return target{fmt.Sprintf("at most %.3gx", goal), ratio <= goal}
}

func (r *report) printf(format string, args ...any) { must(fmt.Fprintf(r.out, format, args...)) }

// enter prints a section's heading, unless the last row stood below it already.
func (r *report) enter(section string) {
	if r.section != section {
		r.section, r.table = section, ""
		r.printf("\n## %s\n", section)
	}
}

func (r *report) row(table string, t target, cells ...string) {
	if r.table != table {
		r.table = table
		r.printf("\n| %s |\n|%s\n", table, strings.Repeat("---|", strings.Count(table, "|")+1))
	}
	verdict := ""
	if t.text != "" {
		r.targets++
		if verdict = "yes"; !t.met {
			verdict = "**no**"
			r.missed++
		}
	}
	r.printf("| %s | %s | %s |\n", strings.Join(cells, " | "), t.text, verdict)
}

// faster reports how many times faster we are than a peer. A goal of 0 is none.
func (r *report) faster(what string, us sample, peer string, them sample, goal float64) {
	ratio, t := them.cost/us.cost, target{}
	if goal > 0 {
		t = atLeast(ratio, goal)
	}
	text := figure(ratio) + "x as fast"
	if ratio < 1 {
		text = figure(1/ratio) + "x the time"
	}
	r.row(comparisonTable, t, what, duration(us.cost), peer+": "+duration(them.cost), text)
}

// within reports our time as a multiple of another.
func (r *report) within(what string, us sample, other string, them sample, goal float64) {
	ratio := us.cost / them.cost
	r.row(comparisonTable, atMost(ratio, goal), what, duration(us.cost), other+": "+duration(them.cost), figure(ratio)+"x the time")
}

func (r *report) finish() { r.printf("\n%d of %d targets met.\n", r.targets-r.missed, r.targets) }

// figure returns three significant digits, or a whole number.
func figure(n float64) string {
	if math.Abs(n) >= 100 {
		return grouped(int(math.Round(n)))
	}
	return strconv.FormatFloat(n, 'g', 3, 64)
}

func grouped(n int) string {
	switch {
	case n < 0:
		return "-" + grouped(-n)
	case n < 1000:
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func duration(nanoseconds float64) string { return scaled(nanoseconds, "ns", "µs", "ms", "s") }

func size(bytes float64) string { return scaled(bytes, "B", "kB", "MB", "GB") }

func scaled(n float64, units ...string) string {
	for len(units) > 1 && math.Abs(n) >= 1000 {
		n, units = n/1000, units[1:]
	}
	return figure(n) + " " + units[0]
}

func hardware() string {
	cpu := "Unnamed CPU"
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if m := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); m != nil {
		cpu = string(m[1])
	}
	return fmt.Sprintf("%s, %d cores, %s/%s, %s", cpu, runtime.GOMAXPROCS(0), runtime.GOOS, runtime.GOARCH, runtime.Version())
}
