//go:build unix

package main_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hyperfixer/hyperfixer/cas/remote/remotetest"
)

// TestRemoteScripts gives each script a server at $SERVER, which wants credentials for everything.
func TestRemoteScripts(t *testing.T) {
	dependOnSources(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/remote",
		Setup: func(env *testscript.Env) error {
			store := &remotetest.Server{}
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if user, password, _ := r.BasicAuth(); user == "ci" && password == "hunter/2" || r.Header.Get("Authorization") == "Bearer hunter-token" {
					store.ServeHTTP(w, r)
				} else {
					w.WriteHeader(http.StatusUnauthorized)
				}
			}))
			env.Defer(server.Close)
			env.Setenv("SERVER", server.Listener.Addr().String())
			return setUp(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": command(2, exits), "gates": command(0, gates), "hit": command(1, hit), "ran": command(1, ran), "write": command(1, write),
		},
	})
}
