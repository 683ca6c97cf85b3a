package config

import (
	"errors"
	"net/url"
	"strings"
)

// ParseRemote reads the URL of a remote cache. Its errors never quote the text,
// which may hold a password.
func ParseRemote(text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return nil, errors.New(`must be a URL such as "https://cache.example.com/project"`)
	}
	if strings.ContainsAny(text, "?#") || strings.Contains(address.EscapedPath(), "@") {
		return nil, errors.New(`must have no "?" or "#", and no "@" in its path: percent-encode them`)
	}
	if address.Path == "" {
		address.Path = "/"
	}
	return address, nil
}

func (d *decoder) remote(n node) *url.URL {
	text := d.nonEmptyString(n)
	address, err := ParseRemote(text)
	switch {
	case text == "":
	case err != nil:
		d.fail(n, "%v", err)
	case address.User != nil:
		d.fail(n, "must hold no credentials: put such a URL in HYPERFIXER_REMOTE_CACHE")
	}
	return address
}
