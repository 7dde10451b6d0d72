package inspector

import (
	"net/http"
	"time"

	"github.com/propbag/propbag/internal/workshop"
)

// visit is a request that is about the whole game. Its methods are those verbs.
type visit struct {
	*game
	// file is the one below whose URL the request was made, or "".
	file string
	// survey has the files on disk, if the verb asks for them.
	survey []workshop.File
}

type gameVerb struct {
	prepare func(body []byte) (func(visit) (any, error), error)
	surveys bool
}

var gameVerbs = map[string]gameVerb{
	"game":    ofGame(visit.overview),
	"files":   surveying(ofGame(visit.list)),
	"prefabs": surveying(ofGame(visit.offerPrefabs)),
	"create":  ofGame(visit.create),
	"start":   ofGame(visit.start),
	"changes": ofGame(visit.changes),
	"saveall": ofGame(visit.saveAll),
}

func ofGame[Request, Answer any](method func(visit, Request) (Answer, error)) gameVerb {
	return gameVerb{prepare: func(body []byte) (func(visit) (any, error), error) {
		var request Request
		err := decode(body, &request)
		return func(v visit) (any, error) { return method(v, request) }, err
	}}
}

func surveying(verb gameVerb) gameVerb {
	verb.surveys = true
	return verb
}

// askGame makes a survey on the server's goroutine, so that edits go on meanwhile.
func (in *Inspector) askGame(r *http.Request, file string, verb gameVerb, body []byte) (any, error) {
	if in.game == nil {
		return nil, errNoGame
	}
	run, err := verb.prepare(body)
	if err != nil {
		return nil, err
	}
	v, since := visit{game: in.game}, in.sentAt(r)
	if file != "" {
		v.file = v.tool.Name(v.tool.Path(file))
	} else if in.first != nil {
		v.file = in.first.file
	}
	if verb.surveys {
		v.survey, since = v.tool.Survey(), time.Now()
	}
	return in.await(r, since, func() (any, error) { return run(v) })
}
