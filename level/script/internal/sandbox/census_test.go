package sandbox

import (
	"io"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// BenchmarkCensus counts a state that holds 10,000 tables of two fields.
func BenchmarkCensus(b *testing.B) {
	s := New(io.Discard, -1)
	records := s.main.NewTable()
	for i := range 10_000 {
		record := s.main.CreateTable(0, 2)
		record.RawSetString("x", lua.LNumber(i))
		record.RawSetString("y", lua.LNumber(i))
		records.Append(record)
	}
	s.main.SetGlobal("records", records)
	var bytes int64
	for b.Loop() {
		bytes = s.census()
	}
	b.ReportMetric(float64(bytes)/(1<<20), "MiB-held")
}
