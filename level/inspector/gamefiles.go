package inspector

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/workshop"
)

// mostListedProblems bounds the problems that the list spells out for one file.
const mostListedProblems = 20

// fileLink names one of the game's files, and gives the URL of its page and its verbs.
type fileLink struct {
	File string `json:"file"`
	URL  string `json:"url,omitempty"`
}

func linkTo(file string) fileLink { return fileLink{file, pageOf(file)} }

type overview struct {
	Name   string `json:"name"`
	Folder string `json:"folder"`
	// File is the one below whose URL the request was made.
	File    string        `json:"file,omitempty"`
	Unsaved []unsavedFile `json:"unsaved"`
}

type unsavedFile struct {
	fileLink
	// Journal is as in a status.
	Journal string `json:"journal,omitempty"`
	// Used is true if it is a prefab or a catalogue of the asking file, which lacks its edits.
	Used bool `json:"used,omitempty"`
}

func (v visit) overview(none) (overview, error) {
	answer := overview{filepath.Base(v.tool.Folder), v.tool.Folder, v.file, []unsavedFile{}}
	own := v.find(v.file)
	for _, s := range v.edited() {
		path := v.tool.Path(s.file)
		used := own != nil && own != s && slices.Contains(own.level.Files(), path) && !slices.Contains(v.shared.paths, path)
		answer.Unsaved = append(answer.Unsaved, unsavedFile{linkTo(s.file), s.keeper.state(), used})
	}
	return answer, nil
}

type fileList struct {
	Files []listedFile `json:"files"`
	// CanStart is true if the folder has nothing of a game.
	CanStart bool `json:"canStart,omitempty"`
}

type listedFile struct {
	fileLink
	Kind    workshop.Kind `json:"kind"`
	Format  string        `json:"format,omitempty"`
	Broken  bool          `json:"broken,omitempty"`
	Unsaved bool          `json:"unsaved,omitempty"`
	// Missing is true of a file that is gone, and has unsaved edits.
	Missing bool `json:"missing,omitempty"`
	// UsedBy has the files that bring it in as a prefab.
	UsedBy   []string  `json:"usedBy,omitempty"`
	Errors   int       `json:"errors,omitempty"`
	Warnings int       `json:"warnings,omitempty"`
	Notes    int       `json:"notes,omitempty"`
	Problems []problem `json:"problems,omitempty"`
}

func (v visit) list(none) (fileList, error) {
	users := map[string][]string{}
	for _, f := range v.survey {
		for _, path := range f.Prefabs {
			users[path] = append(users[path], v.tool.Name(f.Path))
		}
	}
	files := []listedFile{}
	for _, f := range v.survey {
		listed := listedFile{fileLink: linkTo(v.tool.Name(f.Path)), Kind: f.Kind, Format: f.Format, Broken: f.Broken, UsedBy: users[f.Path]}
		if f.Kind == workshop.Other {
			listed.URL = ""
		}
		listed.addProblems(f.Problems)
		files = append(files, listed)
	}
	for _, s := range v.edited() {
		i := slices.IndexFunc(files, func(f listedFile) bool { return f.File == s.file })
		if i < 0 {
			missing := !v.files().Has(v.tool.Path(s.file))
			i, files = len(files), append(files, listedFile{fileLink: linkTo(s.file), Kind: workshop.Level, Missing: missing})
		}
		files[i].Unsaved = true
		for j := range files { // such as a prefab that a value was pushed into
			files[j].Unsaved = files[j].Unsaved || slices.Contains(s.keeper.edited, v.tool.Path(files[j].File))
		}
	}
	slices.SortFunc(files, func(a, b listedFile) int { return strings.Compare(a.File, b.File) })
	hasLevels := slices.ContainsFunc(files, func(f listedFile) bool { return f.Kind != workshop.Other })
	return fileList{files, !hasLevels && v.tool.CanStart() == nil}, nil
}

// addProblems counts all, and spells out the gravest.
func (f *listedFile) addProblems(list diag.List) {
	for _, kind := range []struct {
		severity diag.Severity
		count    *int
	}{{diag.Error, &f.Errors}, {diag.Warning, &f.Warnings}, {diag.Note, &f.Notes}} {
		for _, d := range list {
			if d.Severity != kind.severity {
				continue
			}
			*kind.count++
			if len(f.Problems) < mostListedProblems {
				f.Problems = append(f.Problems, problem{position: position(d.Pos), Severity: d.Severity.String(), Code: d.Code, Message: d.Message})
			}
		}
	}
}

type prefabList struct {
	Prefabs []prefabOffer `json:"prefabs"`
}

type prefabOffer struct {
	fileLink
	// Reference is the text for an instance's file property.
	Reference string `json:"reference"`
	Broken    bool   `json:"broken,omitempty"`
}

// offerPrefabs lists the prefabs that a file may bring in, which are not those that bring it in.
func (v visit) offerPrefabs(none) (prefabList, error) {
	if v.file == "" {
		return prefabList{}, errNoLevel
	}
	own, answer := v.tool.Path(v.file), prefabList{[]prefabOffer{}}
	for _, f := range v.survey {
		if f.Kind == workshop.Prefab && !v.bringsIn(f.Path, own, map[string]bool{}) {
			answer.Prefabs = append(answer.Prefabs, prefabOffer{linkTo(v.tool.Name(f.Path)), v.tool.Reference(own, f.Path), f.Broken})
		}
	}
	return answer, nil
}

// bringsIn reports whether one file is another or has it as a prefab, on disk or by unsaved edits.
func (v visit) bringsIn(outer, inner string, tried map[string]bool) bool {
	if outer == inner || tried[outer] {
		return outer == inner
	}
	tried[outer] = true
	var prefabs []string
	if s := v.find(v.tool.Name(outer)); s != nil {
		prefabs = workshop.PrefabsOf(s.level)
	} else if i := slices.IndexFunc(v.survey, func(f workshop.File) bool { return f.Path == outer }); i >= 0 {
		prefabs = v.survey[i].Prefabs
	}
	return slices.ContainsFunc(prefabs, func(path string) bool { return v.bringsIn(path, inner, tried) })
}

type prefabRequest struct {
	Object target `json:"object"`
}

type prefabAnswer struct {
	fileLink
	// At is the place in the prefab of an object that it has brought, as "locate" takes it.
	At *position `json:"at,omitempty"`
}

// prefab returns the prefab of an instance, or the one that has brought an object.
func (s *session) prefab(r prefabRequest) (prefabAnswer, error) {
	if s.game == nil {
		return prefabAnswer{}, errNoGame
	}
	o, err := s.resolve(r.Object)
	if err != nil {
		return prefabAnswer{}, err
	}
	var answer prefabAnswer
	instance := o
	if !workshop.IsInstance(o) {
		info := s.level.Info(o)
		for info.InPrefab && instance != nil && !workshop.IsInstance(instance) {
			instance = s.level.Parent(instance)
		}
		if !info.InPrefab || instance == nil {
			return prefabAnswer{}, fmt.Errorf("%s is no instance of a prefab, nor part of one", report.Quote(labelOf(o)))
		}
		answer.At = (*position)(&info.Pos)
	}
	path, err := workshop.PrefabOf(s.level, instance)
	if errors.Is(err, fs.ErrNotExist) {
		return prefabAnswer{}, noLevel(fmt.Errorf("the prefab %s is missing", report.Quote(s.game.tool.Name(path))))
	} else if err != nil {
		return prefabAnswer{}, fmt.Errorf("the prefab can't be opened: %w", err)
	}
	if err := s.game.tool.Admit(path); err != nil {
		return prefabAnswer{}, err
	}
	s.game.prefabs[path] = true
	answer.fileLink = linkTo(s.game.tool.Name(path))
	return answer, nil
}

type createRequest struct {
	File string        `json:"file"`
	Kind workshop.Kind `json:"kind"`
}

func (v visit) create(r createRequest) (fileLink, error) {
	if r.Kind != workshop.Level && r.Kind != workshop.Prefab {
		return fileLink{}, badRequest(`"kind" must be "level" or "prefab"`)
	}
	path, err := v.tool.Create(r.File, r.Kind)
	return linkTo(v.tool.Name(path)), err
}

func (v visit) start(r workshop.Starter) (fileLink, error) {
	path, err := v.tool.Start(r)
	return linkTo(v.tool.Name(path)), err
}
