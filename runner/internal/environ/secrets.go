package environ

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/hyperfixer/hyperfixer/runner/internal/rewrite"
)

const (
	mask = "***"
	// Shorter values are too common to be recognised in output.
	shortestSecret = 4
	shortestValue  = 8
)

// Masks returns the table that hides secrets: the values of variables that are
// named like one, and passwords in URLs.
func (e *Env) Masks() *rewrite.Table {
	var pairs []rewrite.Pair
	hide := func(secret string, shortest int) {
		if secret = strings.TrimSpace(secret); len(secret) >= shortest && !isSetting(secret) {
			pairs = append(pairs, rewrite.Pair{Old: secret, New: mask})
		}
	}
	for _, v := range e.variables {
		if isSecretName(v.Name) {
			hide(v.Value, shortestSecret)
			for line := range strings.Lines(v.Value) {
				hide(line, shortestValue)
			}
		} else if strings.Contains(v.Value, "@") {
			if address, err := url.Parse(v.Value); err == nil {
				if password, _ := address.User.Password(); password != "" {
					pairs = append(pairs, rewrite.Pair{Old: ":" + password + "@", New: ":" + mask + "@"})
					hide(password, shortestValue+1) // "postgres" is a word first
				}
			}
		}
	}
	return rewrite.New(pairs)
}

func isSecretName(name string) bool {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return r == '_' || r == '-' })
	for i, word := range words {
		switch word {
		case "KEY", "PASS", "PAT", "AUTH", "DSN", "COOKIE":
			if i == len(words)-1 {
				return true
			}
		case "CREDENTIAL", "CREDENTIALS", "SECRETS", "PASSPHRASE", "AUTHORIZATION":
			return true
		}
		for _, end := range [...]string{"TOKEN", "SECRET", "PASSWORD", "PASSWD", "APIKEY"} {
			if strings.HasSuffix(word, end) {
				return true
			}
		}
	}
	return false
}

// isSetting reports whether a value is a switch, as in USE_TOKEN=true.
func isSetting(value string) bool {
	_, err := strconv.ParseBool(value)
	return err == nil
}

// Marks returns the tables that make output fit for the cache, and that bring it
// back. The project's place and the value of each keyed variable give way to a
// mark, which a hit fills in from its own, equal, environment. The values of
// variables in ignoreEnv cannot be brought back.
func (e *Env) Marks() (store, restore *rewrite.Table) {
	var forth, back []rewrite.Pair
	for i, place := range e.settings.Places {
		if len(place) > 1 {
			forth = append(forth, rewrite.Pair{Old: place, New: placeMark(i)})
		}
		back = append(back, rewrite.Pair{Old: placeMark(i), New: place})
	}
	for _, v := range e.variables {
		switch mark := "\x00{$" + v.Name + "}"; {
		case len(v.Value) < shortestValue:
		case e.isKeyed(v.Name):
			forth = append(forth, rewrite.Pair{Old: v.Value, New: mark})
			back = append(back, rewrite.Pair{Old: mark, New: v.Value})
		case e.isIgnored(v.Name):
			forth = append(forth, rewrite.Pair{Old: v.Value, New: mask})
		}
	}
	return rewrite.New(forth), rewrite.New(back)
}

func placeMark(i int) string { return "\x00{place" + strconv.Itoa(i) + "}" }
