//go:build unix

package process

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestLookPath(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	for name, mode := range map[string]fs.FileMode{
		"my bin/tool": 0o755, "plain/tool": 0o644, "folder/tool/x": 0o755, "here": 0o755, "deep/er/x": 0o755, "deep/near": 0o755,
	} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(dir, name), nil, mode))
	}
	check(t, os.Symlink("deep/er", filepath.Join(dir, "link")))

	for _, c := range []struct {
		name, path, want string
		err              error
	}{
		{"tool", dir + "/my bin", "my bin/tool", nil},
		{"tool", "none:here:folder:plain:my bin", "my bin/tool", nil},
		{"here", "none:", "here", nil},
		{"./here", "none", "here", nil},
		{dir + "/here", "none", "here", nil},
		{"link/../near", "none", "deep/near", nil},
		{"near", "link/..", "deep/near", nil},
		{"here", "none", "", exec.ErrNotFound},
		{"sh", "none", "", exec.ErrNotFound},
		{"tool", "folder", "", exec.ErrNotFound},
		{"", "folder", "", exec.ErrNotFound},
		{"./none", "", "", fs.ErrNotExist},
		{"here/below", "", "", fs.ErrNotExist},
		{"tool", "plain:none", "", fs.ErrPermission},
		{"plain/tool", "", "", fs.ErrPermission},
		{"./folder", "", "", fs.ErrPermission},
	} {
		got, err := LookPath(c.name, dir, []string{"PATH=/bin", "PATH=" + c.path})
		if !errors.Is(err, c.err) || err == nil && got != filepath.Join(dir, c.want) {
			t.Errorf("%q in %q: got %q, %v", c.name, c.path, got, err)
		}
	}
	if _, err := LookPath("sh", dir, nil); err != nil {
		t.Errorf("without PATH: %v", err)
	}
}
