package environ

import (
	"os"
	"path/filepath"
	"strings"
)

// Dotenv returns the variables of the usual .env files in dir. Tools load these
// themselves, so the secrets in them need masking too.
func Dotenv(dir string) []Variable {
	var variables []Variable
	for _, name := range [...]string{".env", ".env.local", ".env.test", ".env.test.local", ".env.development", ".env.production"} {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, _ := os.ReadFile(path)
		for line := range strings.Lines(string(data)) {
			if name, value, ok := strings.Cut(strings.TrimPrefix(line, "export "), "="); ok {
				value, _, _ = strings.Cut(value, " #")
				variables = append(variables, Variable{strings.TrimSpace(name), strings.Trim(value, " \t\r\n\"'")})
			}
		}
	}
	return variables
}
