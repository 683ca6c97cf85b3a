package wire

import (
	"fmt"
	"os"
	"strings"
)

// Circumstances describes what, beside its environment, decides how this
// process and its children behave: the binary, the user, the sandbox and the
// limits. A watcher runs gates only for a caller whose are the same as its own.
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
	return text.String()
}
