package environ

import (
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hyperfixer/hyperfixer/runner/internal/rewrite"
)

const (
	mask = "***"
	// Shorter values are too common to be recognised in output.
	shortestSecret = 4
	shortestValue  = 8
	shortestLong   = 12
)

// Masks returns the tables that hide secrets: the values of variables, the
// environment's or others, that are named like one, and passwords in URLs. The
// table of long ones can be applied before parsing, as no path is mistaken for them.
func (e *Env) Masks(others []Variable) (all, long *rewrite.Table) {
	var pairs []rewrite.Pair
	hide := func(secret string, shortest int) {
		if secret = strings.TrimSpace(secret); len(secret) >= shortest && !isSetting(secret) {
			pairs = append(pairs, rewrite.Pair{Old: secret, New: mask})
		}
	}
	for _, secret := range e.withheldSecrets() {
		hide(secret, shortestSecret)
	}
	for _, v := range slices.Concat(e.variables, others) {
		if shortest := shortestSecretOf(v.Name); shortest > 0 {
			hide(v.Value, shortest)
			for line := range strings.Lines(v.Value) {
				hide(line, shortestValue)
			}
		} else if address, err := url.Parse(v.Value); err == nil {
			if password, _ := address.User.Password(); password != "" {
				pairs = append(pairs, rewrite.Pair{Old: ":" + password + "@", New: ":" + mask + "@"})
				hide(password, shortestLong)
			}
		}
	}
	var places []rewrite.Pair
	if e.settings.Copy != "" {
		places = append(places, rewrite.Pair{Old: e.settings.Copy, New: e.settings.top()})
	}
	all = rewrite.New(append(places, pairs...))
	return all, rewrite.New(slices.DeleteFunc(pairs, func(p rewrite.Pair) bool { return len(p.Old) < shortestLong }))
}

// shortestSecretOf returns the length from which a variable's value is taken for
// a secret, or 0. A name that only hints at one needs a longer value.
func shortestSecretOf(name string) (shortest int) {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return r == '_' || r == '-' })
	for i, word := range words {
		strong := slices.ContainsFunc([]string{"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "APIKEY"},
			func(end string) bool { return strings.HasSuffix(word, end) })
		switch word {
		case "PASS", "PWD":
			strong = i > 0
		case "KEY", "PAT", "AUTH", "AUTHORIZATION", "DSN", "COOKIE", "JWT", "WEBHOOK", "CREDENTIAL", "CREDENTIALS", "SECRETS":
			shortest = shortestValue
		}
		if strong && i == len(words)-1 {
			return shortestSecret
		} else if strong {
			shortest = shortestValue
		}
	}
	return shortest
}

// isSetting reports whether a value is a switch, as in USE_TOKEN=true.
func isSetting(value string) bool {
	_, err := strconv.ParseBool(value)
	return err == nil
}

// Marks returns the tables that make output fit for the cache, and that bring it
// back. The project's place and the value of each keyed variable give way to a
// mark, which a hit fills in from its own, equal, environment. Other
// variables' values cannot be brought back, and are masked unless plainly harmless.
func (e *Env) Marks() (store, restore *rewrite.Table) {
	var forth, back []rewrite.Pair
	masks, _ := e.Masks(nil) // or a record from a server could name a secret's mark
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
			back = append(back, rewrite.Pair{Old: mark, New: masks.String(v.Value)})
		case e.isIgnored(v.Name) || len(v.Value) >= shortestLong && !filepath.IsAbs(v.Value) && !strings.HasPrefix(v.Name, "npm_"):
			forth = append(forth, rewrite.Pair{Old: v.Value, New: mask})
		}
	}
	return rewrite.New(forth), rewrite.New(back)
}

func placeMark(i int) string { return "\x00{place" + strconv.Itoa(i) + "}" }
