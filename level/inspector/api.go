package inspector

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/propbag/propbag/diag"
)

const maxRequest = 1 << 20

// call is a request that is ready for the game's goroutine. Its answer is encoded
// on the server's, so it must share nothing that the game changes.
type call func(*session) (answer any, err error)

var verbs = map[string]func(body []byte) (call, error){
	"find":        verb((*session).find),
	"get":         verb((*session).get),
	"properties":  verb((*session).properties),
	"search":      verb((*session).search),
	"referrers":   verb((*session).referrers),
	"table":       verb((*session).table),
	"cells":       verb((*session).cells),
	"setCells":    verb((*session).setCells),
	"addItem":     verb((*session).addItem),
	"removeItem":  verb((*session).removeItem),
	"moveItem":    verb((*session).moveItem),
	"schema":      verb((*session).schema),
	"status":      verb((*session).status),
	"problems":    verb((*session).problems),
	"locate":      verb((*session).locate),
	"prefab":      verb((*session).prefab),
	"sync":        verb((*session).sync),
	"drawing":     verb((*session).drawing),
	"tiles":       verb((*session).tiles),
	"images":      verb((*session).images),
	"set":         verb((*session).set),
	"unset":       verb((*session).unset),
	"inherit":     verb((*session).inherit),
	"push":        verb((*session).push),
	"place":       verb((*session).place),
	"shift":       verb((*session).shift),
	"paint":       verb((*session).paint),
	"unplay":      verb((*session).unplay),
	"cancel":      verb((*session).cancel),
	"spawn":       verb((*session).spawn),
	"duplicate":   verb((*session).duplicate),
	"remove":      verb((*session).remove),
	"move":        verb((*session).move),
	"undo":        verb((*session).undo),
	"redo":        verb((*session).redo),
	"reset":       verb((*session).reset),
	"diff":        verb((*session).diff),
	"save":        verb((*session).save),
	"settle":      verb((*session).settle),
	"download":    verb((*session).download),
	"acknowledge": verb((*session).acknowledge),
	"revert":      verb((*session).revert),

	"definitions":   verb((*session).definitions),
	"reach":         verb((*session).reach),
	"shareable":     verb((*session).shareable),
	"addTemplate":   verb((*session).addTemplate),
	"setTemplate":   verb((*session).setTemplate),
	"unsetTemplate": verb((*session).unsetTemplate),
	"addClass":      verb((*session).addClass),
	"addProperty":   verb((*session).addProperty),
	"setProperty":   verb((*session).setProperty),
	"unsetProperty": verb((*session).unsetProperty),
	"rename":        verb((*session).rename),
	"setClass":      verb((*session).setClass),
}

// none is a request or an answer without fields.
type none struct{}

func verb[Request, Answer any](method func(*session, Request) (Answer, error)) func([]byte) (call, error) {
	return func(body []byte) (call, error) {
		var request Request
		err := decode(body, &request)
		return func(s *session) (any, error) { return method(s, request) }, err
	}
}

// decode refuses what it would have to ignore or repair, since that hides a typo.
func decode(body []byte, request any) error {
	if len(bytes.TrimSpace(body)) == 0 {
		return nil
	}
	if !utf8.Valid(body) {
		return badRequest("the request is not UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(request)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return badRequest("the request must be a JSON object")
		}
		name := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:] // less the Go types on the way
		return badRequest("%q can't be this JSON %.40s", name, wrong.Value)
	} else if err != nil {
		return badRequest("bad request: %.200s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return badRequest("something follows the request's JSON object")
	}
	return nil
}

func (in *Inspector) serveAPI(w http.ResponseWriter, r *http.Request, file, name string) {
	if !allow(w, r, http.MethodPost) {
		return
	}
	answer, err := in.answer(r, file, name, http.MaxBytesReader(w, r.Body, maxRequest))
	w.Header().Set("Inspector-Clock", strconv.FormatInt(time.Since(in.started).Milliseconds(), 10))
	if err != nil {
		writeError(w, err)
	} else {
		writeJSON(w, http.StatusOK, answer)
	}
}

func (in *Inspector) answer(r *http.Request, file, name string, content io.Reader) (any, error) {
	prepare, ofGame := verbs[name], gameVerbs[name]
	if prepare == nil && ofGame.prepare == nil {
		known := slices.AppendSeq(slices.Collect(maps.Keys(verbs)), maps.Keys(gameVerbs))
		return nil, badRequest("the API has no verb %.40q%s", name, diag.DidYouMean(name, slices.Values(known)))
	}
	body, err := io.ReadAll(content)
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return nil, failure{http.StatusRequestEntityTooLarge, "too-large", fmt.Errorf("a request may have %d bytes at most", maxRequest)}
	} else if err != nil {
		return nil, badRequest("read the request: %w", err)
	}
	if prepare == nil {
		return in.askGame(r, file, ofGame, body)
	}
	c, err := prepare(body)
	if err != nil {
		return nil, err
	}
	answer, err := in.ask(r, file, c)
	if rest, ok := answer.(staged); ok && err == nil {
		return rest(in.framesFor(r))
	}
	return answer, err
}

// ask has the session of a file answer a call. With no file it is that of the first level.
func (in *Inspector) ask(r *http.Request, file string, c call) (any, error) {
	return in.await(r, in.sentAt(r), func() (any, error) {
		s, err := in.sessionOf(file)
		if err != nil {
			return nil, err
		}
		return s.run(c)
	})
}

func (in *Inspector) sessionOf(file string) (*session, error) {
	switch {
	case in.game == nil && file == "":
		return in.first, nil
	case in.game == nil:
		return nil, errNoGame
	case file == "" && in.first == nil:
		return nil, errNoLevel
	case file == "":
		file = in.first.file
	}
	return in.game.open(file)
}

// await runs work on the game's goroutine, for a request that has waited since some time.
func (in *Inspector) await(r *http.Request, since time.Time, work func() (any, error)) (any, error) {
	var answer any
	outcome := errPanicked
	err := in.queue.do(r.Context(), since.Add(in.patience), func() {
		if answer, outcome = work(); outcome != nil {
			// An error may word itself from the level, so that happens here.
			f := classify(outcome)
			outcome = failure{f.status, f.code, errors.New(f.Error())}
		}
	})
	if err != nil {
		return nil, err
	}
	if rest, ok := answer.(unfinished); ok && outcome == nil {
		rest.finish()
	}
	return answer, outcome
}

// sentAt returns when a request was made. A suspended process reads requests late, so the
// page gives their times, by the clock that each answer tells it.
func (in *Inspector) sentAt(r *http.Request) time.Time {
	now := time.Now()
	sent, err := strconv.ParseInt(r.Header.Get("Inspector-Clock"), 10, 64)
	if err != nil || sent > now.Sub(in.started).Milliseconds() {
		return now
	}
	return in.started.Add(time.Duration(max(sent, 0)) * time.Millisecond)
}

func writeJSON(w http.ResponseWriter, status int, answer any) {
	data, err := json.Marshal(answer)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // only a client that has left makes it fail
}
