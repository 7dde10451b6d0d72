package diag

import (
	"os"
	"slices"
	"sync"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// mostReports bounds what a game that errs in ever new ways can log and retain.
const mostReports = 5000

// Reporter logs diagnostics and keeps them. It is safe for concurrent use.
type Reporter struct {
	logger *zap.Logger
	mu     sync.Mutex
	seen   map[cause]bool
	list   List
}

type cause struct{ class, property, what string }

var standardError = sync.OnceValue(func() *zap.Logger {
	encoder := zapcore.NewConsoleEncoder(zapcore.EncoderConfig{
		LevelKey: "level", MessageKey: "message", EncodeLevel: zapcore.LowercaseLevelEncoder,
	})
	return zap.New(zapcore.NewCore(encoder, zapcore.Lock(os.Stderr), zap.InfoLevel))
})

// NewReporter returns a reporter that logs to logger, or to standard error if
// that is nil.
func NewReporter(logger *zap.Logger) *Reporter {
	if logger == nil {
		logger = standardError()
	}
	return &Reporter{logger: logger, seen: map[cause]bool{}}
}

// Once logs and keeps the diagnostic that describe returns, unless it has done
// so for this class, property and cause. Repeats don't call describe. After
// 5,000 different ones it says so and stops.
func (r *Reporter) Once(class, property, why string, describe func() Diagnostic) {
	key := cause{class, property, why}
	r.mu.Lock()
	fresh := !r.seen[key] && len(r.seen) < mostReports
	if fresh {
		r.seen[key] = true
	}
	last := len(r.seen) == mostReports
	r.mu.Unlock()
	if !fresh {
		return
	}
	d := describe()
	d.Class, d.Property = class, property
	r.mu.Lock()
	r.list = append(r.list, d)
	r.mu.Unlock()
	r.Log(d)
	if last {
		r.Log(Diagnostic{Severity: Warning, Code: Limit, Message: "too many different warnings; further ones are not reported"})
	}
}

// List returns what [Reporter.Once] has kept.
func (r *Reporter) List() List {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.list)
}

// Log logs a diagnostic without keeping it. The fields are code, file, line,
// column, class and property, each where it is known.
func (r *Reporter) Log(d Diagnostic) {
	level := [...]zapcore.Level{Note: zap.InfoLevel, Warning: zap.WarnLevel, Error: zap.ErrorLevel}[min(d.Severity, Error)]
	entry := r.logger.Check(level, Printable(d.Message))
	if entry == nil {
		return
	}
	fields := []zap.Field{zap.String("code", string(d.Code))}
	text := func(key, value string) {
		if value != "" {
			fields = append(fields, zap.String(key, Printable(value)))
		}
	}
	text("file", d.Pos.File)
	if d.Pos.Line > 0 {
		fields = append(fields, zap.Int("line", d.Pos.Line), zap.Int("column", d.Pos.Column))
	}
	text("class", d.Class)
	text("property", d.Property)
	entry.Write(fields...)
}
