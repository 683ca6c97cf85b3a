//go:build unix && integration

package runner

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const nginxConfig = `daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {}
http {
  access_log off;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server { listen %s; root data; dav_methods PUT; create_full_put_path on; client_max_body_size 0; }
}`

func TestSharingThroughNginx(t *testing.T) {
	testSharing(t, func(t *testing.T) team { return teamAt(t, startNginx(t)+"/project") })
}

// startNginx runs nginx on a free port of the loopback until the test ends.
func startNginx(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConfig, listener.Addr()), 0o666))
	nginx := exec.CommandContext(t.Context(), "nginx", "-p", dir+"/", "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	check(t, nginx.Start())
	t.Cleanup(func() { _ = nginx.Wait() })
	// It writes its pid once it listens.
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err = os.Stat(filepath.Join(dir, "nginx.pid")); err == nil {
			break
		}
	}
	check(t, err)
	return "http://" + listener.Addr().String()
}
