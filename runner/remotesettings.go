package runner

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/http/httpproxy"

	"github.com/hyperfixer/hyperfixer/cas/remote"
	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/runner/internal/environ"
)

// remoteSettings has no URL if the run uses no server.
type remoteSettings struct {
	remote.Options
	write bool
}

// remoteSettings reads the run's environment, not the process's. Its error is a warning.
func (r *run) remoteSettings() (remoteSettings, error) {
	env := r.views.env.Env
	s := remoteSettings{Options: remote.Options{URL: r.project.Config.CacheRemote}}
	switch text := env.Withheld(environ.RemoteCache); {
	case r.NoCache || text == "off":
		return remoteSettings{}, nil
	case text == "" && s.URL == nil && r.RemoteWrite:
		return s, errors.New("there is no remote cache to write to: set cache.remote or " + environ.RemoteCache)
	case text == "" && s.URL == nil:
		return s, nil
	case text != "":
		// Only here are credentials taken: a config may come from anyone's branch.
		var err error
		if s.URL, err = config.ParseRemote(text); err != nil {
			return s, fmt.Errorf("%s %w", environ.RemoteCache, err)
		}
		if token := env.Withheld(environ.RemoteToken); token != "" {
			s.Authorization = "Bearer " + token
		} else if s.URL.User != nil {
			s.Authorization = "Basic " + environ.Basic(s.URL.User)
		}
		s.URL.User = nil
	}
	s.Secret, s.Proxy = []byte(env.Withheld(environ.RemoteKey)), proxyOf(env)
	write, err := strconv.ParseBool(cmp.Or(env.Withheld(environ.RemoteWrite), "0"))
	if s.write = write || r.RemoteWrite; err != nil {
		return s, errors.New(environ.RemoteWrite + " must be 1 or 0")
	}
	return s, nil
}

func proxyOf(env *environ.Env) func(*url.URL) (*url.URL, error) {
	get := func(name string) string { return cmp.Or(env.Get(name), env.Get(strings.ToLower(name))) }
	choose := sync.OnceValue((&httpproxy.Config{HTTPProxy: get("HTTP_PROXY"), HTTPSProxy: get("HTTPS_PROXY"), NoProxy: get("NO_PROXY")}).ProxyFunc)
	return func(target *url.URL) (*url.URL, error) { return choose()(target) }
}
