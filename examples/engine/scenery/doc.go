// Package scenery is generated from its class file.
package scenery

//go:generate go run github.com/propbag/propbag/cmd/levelio gen --out classes_gen.go classes.xml
