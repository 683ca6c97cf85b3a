package environ

import (
	"encoding/base64"
	"net/url"
	"strings"
)

// The remote cache's settings. No gate inherits them.
const (
	remotePrefix = "HYPERFIXER_REMOTE_"
	RemoteCache  = remotePrefix + "CACHE"
	RemoteToken  = remotePrefix + "TOKEN"
	RemoteKey    = remotePrefix + "KEY"
	RemoteWrite  = remotePrefix + "WRITE"
)

// Withheld returns one of the remote cache's settings, or "".
func (e *Env) Withheld(name string) string { return strings.TrimSpace(e.withheld[name]) }

// Basic returns the credentials of HTTP's Basic scheme.
func Basic(user *url.Userinfo) string {
	password, _ := user.Password()
	return base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
}

// withheldSecrets lists what to mask, should a gate come by it in another way.
func (e *Env) withheldSecrets() []string {
	secrets := []string{e.Withheld(RemoteToken), e.Withheld(RemoteKey)}
	text := e.Withheld(RemoteCache)
	// As it was written, even if it does not parse.
	if _, rest, _ := strings.Cut(text, "//"); strings.Contains(rest, "@") {
		secrets = append(secrets, rest[:strings.LastIndex(rest, "@")])
	}
	if address, err := url.Parse(text); err == nil && address.User != nil {
		password, _ := address.User.Password()
		secrets = append(secrets, password, Basic(address.User))
	}
	return secrets
}
