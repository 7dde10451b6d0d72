package journal

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/propbag/propbag/internal/fileset"
)

// A journal is a zip file, which a person can open too. It has a numbered folder for each
// draft, with the files "path", "base/NAME" and "edited/NAME".

func pack(drafts []fileset.Draft) (string, error) {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for i, d := range drafts {
		name := filepath.Base(d.Path)
		for _, file := range [][2]string{{"path", d.Path}, {"base/" + name, d.Base}, {"edited/" + name, d.Edited}} {
			w, err := archive.CreateHeader(&zip.FileHeader{Name: fmt.Sprintf("%d/%s", i+1, file[0]), Method: zip.Store})
			if err != nil {
				return "", err
			}
			if _, err := w.Write([]byte(file[1])); err != nil {
				return "", err
			}
		}
	}
	err := archive.Close()
	return data.String(), err
}

func unpack(path string) ([]fileset.Draft, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }() // it was only read
	var drafts []fileset.Draft
	for {
		read := func(name string) string {
			data, failure := fs.ReadFile(archive, fmt.Sprintf("%d/%s", len(drafts)+1, name))
			err = errors.Join(err, failure)
			return string(data)
		}
		d := fileset.Draft{Path: read("path")}
		if errors.Is(err, fs.ErrNotExist) && len(drafts) > 0 {
			return drafts, nil
		}
		if err == nil {
			d.Base, d.Edited = read("base/"+filepath.Base(d.Path)), read("edited/"+filepath.Base(d.Path))
		}
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, d)
	}
}

// levelOf returns the path of a journal's last draft, which is the level's own, or "".
func levelOf(path string) (levelPath string) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return ""
	}
	defer func() { _ = archive.Close() }() // it was only read
	for draft := 1; ; draft++ {
		data, err := fs.ReadFile(archive, fmt.Sprintf("%d/path", draft))
		if err != nil {
			return levelPath
		}
		levelPath = string(data)
	}
}
