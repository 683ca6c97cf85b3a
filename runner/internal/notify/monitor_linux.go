package notify

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"golang.org/x/sys/unix"
)

const (
	// A write through a memory map is heard of only when the file is closed.
	directoryEvents = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB |
		unix.IN_MOVE | unix.IN_MOVE_SELF | unix.IN_DELETE_SELF | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK
	// A directory hears nothing of a new link to one of its files, or of a write through that link.
	fileEvents = unix.IN_ATTRIB | unix.IN_MOVE_SELF | unix.IN_DONT_FOLLOW | unix.IN_MASK_ADD
)

// Monitor is a hashing.Monitor on inotify.
type Monitor struct {
	news
	top, scratch string
	events       int // the inotify descriptor
	mounts, stop int
	ended        chan struct{}

	mu          sync.Mutex
	identity    [2]uint64 // of top
	directories map[string]*directory
	watches     map[int32]*directory // a file's is the one that it lies in
	// budget leaves a quarter of the user's watches to editors and other tools.
	budget  int
	barrier int32 // the watch on scratch
	ending  []int32
	changes hashing.Changes
	deaf    bool
	// addWatch lets tests stand in for a kernel that has run out of watches.
	addWatch func(fd int, path string, mask uint32) (int, error)
	buffer   []byte
}

// New returns a Monitor of the directories below top. scratch is a directory of its own.
func New(top, scratch string) (*Monitor, error) {
	m := &Monitor{
		news: newNews(), top: top, scratch: scratch, ended: make(chan struct{}), buffer: make([]byte, 64<<10),
		directories: map[string]*directory{}, watches: map[int32]*directory{}, identity: identityOf(top),
		addWatch: unix.InotifyAddWatch,
	}
	limit, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	m.budget, _ = strconv.Atoi(strings.TrimSpace(string(limit)))
	m.budget -= m.budget / 4
	var errs [3]error
	m.events, errs[0] = unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	m.stop, errs[1] = unix.Eventfd(0, unix.EFD_CLOEXEC)
	m.mounts, errs[2] = unix.Open("/proc/self/mountinfo", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	barrier, err := unix.InotifyAddWatch(m.events, scratch, unix.IN_CREATE)
	if err = errors.Join(errs[0], errs[1], errs[2], err); err != nil {
		m.closeDescriptors()
		return nil, fmt.Errorf("cannot watch for changes: %w", err)
	}
	m.barrier = int32(barrier)
	go m.listen()
	return m, nil
}

func identityOf(dir string) [2]uint64 {
	var st unix.Stat_t
	_ = unix.Lstat(dir, &st)
	return [2]uint64{uint64(st.Dev), st.Ino} //nolint:unconvert // its type differs between architectures
}

// WatchDirectory watches the directory and those above it, so that no path to it can change unheard.
func (m *Monitor) WatchDirectory(dir string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.changes.Idle = false
	return paths.Within(m.top, dir) && m.watchDirectory(dir)
}

func (m *Monitor) watchDirectory(dir string) bool {
	if _, watched := m.directories[dir]; watched {
		return true
	}
	if dir != m.top && !m.watchDirectory(filepath.Dir(dir)) {
		return false
	}
	id, err := m.addWatch(m.events, dir, directoryEvents)
	if err != nil {
		m.deaf = m.deaf || errors.Is(err, unix.ENOSPC) || dir == m.top
		return false
	}
	if !isLocal(dir) {
		m.deaf = true
		return false
	}
	// The same directory under another path: it was moved a moment ago, or is mounted twice.
	if _, taken := m.watches[int32(id)]; taken {
		return false
	}
	d := &directory{path: dir, id: int32(id), children: map[*directory]struct{}{}}
	if dir != m.top {
		d.parent = m.directories[filepath.Dir(dir)]
		d.parent.children[d] = struct{}{}
	}
	m.directories[dir], m.watches[d.id] = d, d
	return true
}

// isLocal reports whether every write to the directory passes through this kernel's view of it.
func isLocal(dir string) bool {
	const zfs = 0x2fc12fc1
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return false
	}
	switch uint32(fs.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC,
		unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfs:
		return true
	}
	return false
}

// WatchFile watches a file, while the budget lasts.
func (m *Monitor) WatchFile(dir, name string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.changes.Idle = false
	parent, watched := m.directories[dir]
	if !watched || len(m.watches) >= m.budget {
		return false
	}
	id, err := m.addWatch(m.events, dir+"/"+name, fileEvents)
	switch known := m.watches[int32(id)]; {
	case err != nil || known != nil && known.id == int32(id):
		return false
	case known == parent:
		return true
	case known != nil:
		m.changes.Add(known.path, "", false) // which no longer hears of it
	}
	m.addFile(parent, int32(id))
	return true
}

// Changes returns what has happened up to this moment.
func (m *Monitor) Changes() hashing.Changes {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.catchUp()
	changes := m.changes
	m.changes = hashing.Changes{Idle: true}
	return changes
}

// Touched returns the paths that have changed since it was last called; "" stands for any.
func (m *Monitor) Touched() map[string]bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.catchUp()
	return m.take()
}

// Deaf reports whether some directory's changes go unheard.
func (m *Monitor) Deaf() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.deaf
}

// Close ends the Monitor.
func (m *Monitor) Close() {
	_, _ = unix.Write(m.stop, []byte{1, 0, 0, 0, 0, 0, 0, 0})
	<-m.ended
	m.closeDescriptors()
}

func (m *Monitor) closeDescriptors() {
	for _, fd := range [...]int{m.events, m.stop, m.mounts} {
		_ = unix.Close(fd)
	}
}
