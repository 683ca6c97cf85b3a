package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"
)

const (
	remoteLatency = 20 * time.Millisecond
	remoteTrips   = 15
)

// remoteScenario is CI's run with an empty cache and every gate on a server. Its
// baseline is the run with a restored cache, plus the round trips that it may take.
func remoteScenario() scenario {
	return scenario{"remote", map[string]float64{"medium": 1, "large": 1}, measureRemote}
}

func measureRemote(l *lab, t tree) ([]comparison, error) {
	clone, err := t.clone()
	if err != nil {
		return nil, err
	}
	var comparisons []comparison
	for _, style := range l.inputs {
		summaries, err := l.timeRemote(l.hyperfixer(t, style), clone)
		if err != nil {
			return nil, err
		}
		summaries[1].median += remoteTrips * remoteLatency
		comparisons = append(comparisons, comparison{style, summaries[0], "restored cache + 15 round trips", summaries[1]})
	}
	return comparisons, nil
}

// timeRemote returns the figures with the server, and then with a restored cache.
func (l *lab) timeRemote(writer tool, clone tree) ([]summary, error) {
	server := httptest.NewServer(&distantServer{})
	defer server.Close()
	setting := "HYPERFIXER_REMOTE_CACHE=" + server.URL
	reader := writer
	reader.tree = clone
	reader.tree.env = slices.Concat(clone.env, []string{setting})
	writer.tree.env = slices.Concat(writer.tree.env, []string{setting, "HYPERFIXER_REMOTE_WRITE=1"})
	if err := writer.prime(); err != nil {
		return nil, err
	}
	return interleave(l.warmups, l.runs, func() (sample, error) {
		if err := clone.git("clean", "-fdx"); err != nil {
			return sample{}, err
		}
		return reader.hit()
	}, restoreAndRun(writer, clone))
}

// distantServer keeps what is put, and delays every answer.
type distantServer struct{ files sync.Map }

func (s *distantServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	time.Sleep(remoteLatency)
	if r.Method == http.MethodPut {
		if data, err := io.ReadAll(r.Body); err == nil {
			s.files.Store(r.URL.Path, data)
		}
	} else if data, found := s.files.Load(r.URL.Path); found {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data.([]byte)))
	} else {
		http.NotFound(w, r)
	}
}
