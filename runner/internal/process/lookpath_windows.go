package process

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// defaultPath is empty: without PATH, nothing is searched.
const defaultPath = ""

// executable returns path, completed by one of PATHEXT, if it can be run.
func executable(path string, env []string) (string, error) {
	extensions, _ := lookupEnv(env, "PATHEXT")
	if extensions == "" {
		extensions = ".com;.exe;.bat;.cmd"
	}
	for _, ext := range filepath.SplitList(strings.ToLower(extensions)) {
		candidate := path + ext
		if strings.EqualFold(filepath.Ext(path), ext) {
			candidate = path
		}
		if ext != "" && isFile(candidate) {
			return candidate, nil
		}
	}
	if isFile(path) {
		return "", errNotExecutable
	}
	return "", fs.ErrNotExist
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
