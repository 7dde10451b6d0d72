// Package report gathers the diagnostics of one pass over a game's files.
package report

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/propbag/propbag/diag"
)

// most is how many diagnostics of one sort a pass keeps.
const most = 500

// sort includes the severity, so that warnings never crowd out the error that
// ended a load.
type sort struct {
	severity diag.Severity
	code     diag.Code
}

// Collector gathers a bounded number of diagnostics and counts the rest. The
// zero value is ready for use.
type Collector struct {
	// Strict turns warnings into errors.
	Strict  bool
	list    diag.List
	counts  map[sort]int
	omitted int
	worst   diag.Diagnostic // the gravest of those omitted
}

// Admit counts a diagnostic and reports whether there is room to Append it, so
// that a caller need not word what would be omitted.
func (c *Collector) Admit(severity diag.Severity, code diag.Code) bool {
	if c.counts == nil {
		c.counts = map[sort]int{}
	}
	key := sort{severity, code}
	if c.counts[key]++; c.counts[key] <= most {
		return true
	}
	c.omitted++
	if severity = c.raise(severity); severity >= c.worst.Severity {
		c.worst = diag.Diagnostic{Severity: severity, Code: code}
	}
	return false
}

func (c *Collector) raise(s diag.Severity) diag.Severity {
	if c.Strict && s == diag.Warning {
		return diag.Error
	}
	return s
}

// Append keeps a diagnostic that was admitted.
func (c *Collector) Append(d diag.Diagnostic) {
	d.Severity = c.raise(d.Severity)
	c.list = append(c.list, d)
}

// Add admits and appends diagnostics.
func (c *Collector) Add(list ...diag.Diagnostic) {
	for _, d := range list {
		if c.Admit(d.Severity, d.Code) {
			c.Append(d)
		}
	}
}

// Addf adds a diagnostic with a formatted message.
func (c *Collector) Addf(pos diag.Position, severity diag.Severity, code diag.Code, format string, args ...any) {
	if c.Admit(severity, code) {
		c.Append(diag.Diagnostic{Pos: pos, Severity: severity, Code: code, Message: fmt.Sprintf(format, args...)})
	}
}

// AddError adds the diagnostics in err, or else err itself as one about file.
func (c *Collector) AddError(file string, err error) {
	if list, ok := errors.AsType[diag.List](err); ok {
		c.Add(list...)
		return
	}
	c.Addf(diag.Position{File: file}, diag.Error, diag.Unreadable, "%v", err)
}

// IsEmpty reports whether nothing was gathered.
func (c *Collector) IsEmpty() bool { return len(c.list) == 0 }

// List returns what was gathered, and last the count of what was omitted.
func (c *Collector) List() diag.List {
	if c.omitted == 0 {
		return c.list
	}
	last := c.worst
	if len(c.list) > 0 {
		last.Pos.File = c.list[len(c.list)-1].Pos.File
	}
	if last.Message = "1 more problem of the kinds above is not shown"; c.omitted > 1 {
		last.Message = fmt.Sprintf("%d more problems of the kinds above are not shown", c.omitted)
	}
	return append(c.list[:len(c.list):len(c.list)], last)
}

// Errorf returns an error that is a list of one diagnostic.
func Errorf(pos diag.Position, code diag.Code, format string, args ...any) error {
	return diag.List{{Pos: pos, Severity: diag.Error, Code: code, Message: fmt.Sprintf(format, args...)}}
}

// Quote quotes a user's text for a message, clipped to a readable length.
func Quote(text string) string {
	kept, more := clip(text)
	return strconv.Quote(kept) + more
}

// Chain spells the names in a cycle, each clipped, as "a -> b -> a".
func Chain(names []string) string {
	var b strings.Builder
	for _, name := range names {
		kept, more := clip(name)
		b.WriteString(kept + more + " -> ")
	}
	kept, more := clip(names[0])
	return b.String() + kept + more
}

func clip(text string) (kept, more string) {
	const longest = 80
	n := 0
	for i := range text {
		if n++; n > longest {
			return text[:i], "..."
		}
	}
	return text, ""
}

// Cause is an error's cause without its details, such as the format of its message.
// Errors that wrap equal causes are one kind of mistake, and are reported once.
type Cause string

func (c Cause) Error() string { return string(c) }
