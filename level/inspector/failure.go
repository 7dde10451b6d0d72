package inspector

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
)

var (
	errToken    = errors.New("the token is missing or wrong; use the URL that the game or levelio printed this time")
	errPanicked = errors.New("the game panicked during this request")
	errNoGame   = failure{http.StatusNotFound, "no-game", errors.New(`this inspector has one level; "levelio edit" serves a whole game`)}
	errNoLevel  = noLevel(errors.New(`this is the URL of the whole game; "files" gives that of each level`))
)

// failure is an error with the status and the code that the API gives it.
type failure struct {
	status int
	code   string
	error
}

func badRequest(format string, args ...any) error {
	return failure{http.StatusBadRequest, "bad-request", fmt.Errorf(format, args...)}
}

func noLevel(cause error) error { return failure{http.StatusNotFound, "no-level", cause} }

func conflicting(cause error) error { return failure{http.StatusConflict, "conflict", cause} }

var knownFailures = []failure{
	{http.StatusForbidden, "outside", workshop.ErrOutside},
	{http.StatusNotFound, "not-found", level.ErrNotFound},
	{http.StatusNotFound, "not-found", define.ErrUnknown},
	{http.StatusNotFound, "unknown-property", bag.ErrUnknown},
	{http.StatusUnprocessableEntity, "ambiguous", level.ErrAmbiguous},
	{http.StatusUnprocessableEntity, "read-only", level.ErrReadOnly},
	{http.StatusConflict, "conflict", level.ErrChanged},
	{http.StatusServiceUnavailable, "not-polling", errNotPolling},
	{http.StatusServiceUnavailable, "closed", errClosed},
	{http.StatusInternalServerError, "panic", errPanicked},
}

func classify(err error) failure {
	if f, ok := errors.AsType[failure](err); ok {
		return f
	}
	for _, known := range knownFailures {
		if errors.Is(err, known.error) {
			return failure{known.status, known.code, err}
		}
	}
	if _, ok := errors.AsType[*classdef.ValueError](err); ok {
		return failure{http.StatusUnprocessableEntity, "bad-value", err}
	}
	return failure{http.StatusUnprocessableEntity, "refused", err}
}

func writeError(w http.ResponseWriter, err error) {
	f := classify(err)
	writeJSON(w, f.status, map[string]string{"code": f.code, "error": f.Error()})
}
