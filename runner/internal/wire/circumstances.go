package wire

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/runner/internal/process"
)

// Circumstances is a digest of what, beside the gates' environment, decides how
// this process and its children behave: the binary, the user, the sandbox, the
// limits and git's settings. A watcher runs gates only for a caller with its own.
// It is "" where they cannot be known, as on any system but Linux.
func Circumstances() string {
	binary, err := os.Stat("/proc/self/exe")
	status, statusErr := os.ReadFile("/proc/self/status")
	limits, limitsErr := os.ReadFile("/proc/self/limits")
	if err != nil || statusErr != nil || limitsErr != nil {
		return ""
	}
	var text strings.Builder
	fmt.Fprintln(&text, binary.Size(), binary.ModTime().UnixNano())
	for line := range strings.Lines(string(status)) {
		switch name, _, _ := strings.Cut(line, ":"); name {
		case "Umask", "Uid", "Gid", "Groups", "CapEff", "NoNewPrivs", "Seccomp_filters":
			text.WriteString(line)
		}
	}
	for _, link := range [...]string{"exe", "root", "ns/mnt", "ns/net", "ns/user"} {
		target, _ := os.Readlink("/proc/self/" + link)
		text.WriteString(target + "\n")
	}
	text.Write(limits)
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		if steersEngine(entry) {
			text.WriteString(entry + "\n")
		}
	}
	return hashing.Sum([]byte(text.String())).String()
}

// steersEngine reports whether the engine, git or the HTTP client reads the
// variable from the process, where a caller's cannot be put.
func steersEngine(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	switch strings.ToUpper(name) {
	case "HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR",
		process.MarkerVariable:
		return true
	}
	return strings.HasPrefix(name, "GIT_CONFIG")
}
