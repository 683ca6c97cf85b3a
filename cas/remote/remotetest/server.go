// Package remotetest has a server for tests, which applies the validation that
// bazel-remote documents. It shares no code with the client.
package remotetest

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
)

// Server is an http.Handler. The zero Server is empty.
type Server struct {
	mu       sync.Mutex
	files    map[string][]byte // by "ac/KEY" or "cas/KEY"
	requests []string
}

// Requests returns the requests since its last call, each like "GET ac".
func (s *Server) Requests() (requests []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, s.requests = s.requests, nil
	return requests
}

// Edit lets a test read and change what is stored, by "ac/KEY" and "cas/KEY".
func (s *Server) Edit(change func(files map[string][]byte)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(s.files)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	code := http.StatusBadRequest
	if err == nil {
		code, body = s.answer(r, body)
	}
	w.WriteHeader(code)
	_, _ = w.Write(body)
}

func (s *Server) answer(r *http.Request, body []byte) (int, []byte) {
	kind, key := path.Base(path.Dir(r.URL.Path)), path.Base(r.URL.Path)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r.Method+" "+kind)
	switch {
	case kind != "ac" && kind != "cas" || !isHash(key):
		return http.StatusBadRequest, nil
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
		data, found := s.files[kind+"/"+key]
		if !found || kind == "ac" && !s.holdsOutputs(data) {
			return http.StatusNotFound, nil
		}
		return http.StatusOK, data
	case r.Method != http.MethodPut:
		return http.StatusMethodNotAllowed, nil
	case r.ContentLength < 0:
		return http.StatusBadRequest, nil
	case kind == "cas" && fmt.Sprintf("%x", sha256.Sum256(body)) != key:
		return http.StatusInternalServerError, nil
	case kind == "ac":
		if _, valid := outputs(body); !valid {
			return http.StatusBadRequest, nil
		}
		// execution_metadata.worker is filled in, so other bytes are read than were written.
		body = append([]byte("\x4a\x06\x0a\x04fake"), body...)
	}
	if s.files == nil {
		s.files = map[string][]byte{}
	}
	s.files[kind+"/"+key] = body
	return http.StatusOK, nil
}

func isHash(text string) bool { return regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString(text) }

func (s *Server) holdsOutputs(result []byte) bool {
	sizes, _ := outputs(result)
	for hash, size := range sizes {
		if data, found := s.files["cas/"+hash]; !found || uint64(len(data)) != size {
			return false
		}
	}
	return true
}

// outputs validates an ActionResult, and returns its output files' sizes by hash.
func outputs(result []byte) (sizes map[string]uint64, valid bool) {
	valid, sizes = true, map[string]uint64{}
	fields := func(data []byte, tag protowire.Number) (values [][]byte) {
		for len(data) > 0 {
			number, kind, n := protowire.ConsumeField(data)
			if valid = valid && n > 0; !valid {
				return nil
			}
			_, _, start := protowire.ConsumeTag(data)
			value := data[start:n]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			if data = data[n:]; number == tag {
				values = append(values, value)
			}
		}
		return values
	}
	only := func(data []byte, tag protowire.Number) []byte {
		if values := fields(data, tag); len(values) == 1 {
			return values[0]
		}
		return nil
	}
	for _, file := range fields(result, 2) {
		name, digest := string(only(file, 1)), only(file, 2)
		hash := string(only(digest, 1))
		sizes[hash], _ = protowire.ConsumeVarint(only(digest, 2))
		valid = valid && name != "" && !strings.HasPrefix(name, "/") && isHash(hash) && int64(sizes[hash]) >= 0
	}
	return sizes, valid
}
