//go:build linux && (amd64 || arm64)

package trace

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// inspect records what a held call is about to do.
func (s *session) inspect(n *notification) {
	if s.blind {
		return
	}
	i := slices.IndexFunc(calls(), func(c call) bool { return c.number == n.number })
	if i < 0 || n.arch != nativeArch {
		s.gap("a 32-bit program ran")
		return
	}
	c := calls()[i]
	switch c.form {
	case plainForm, listForm:
	case openForm, openHowForm:
		flags := n.args[c.flags]
		if c.form == openHowForm {
			flags = s.word(n, flags)
		}
		c.op, c.follow = openOp(flags), flags&unix.O_NOFOLLOW == 0
	case atForm:
		c.follow = n.args[c.flags]&unix.AT_SYMLINK_NOFOLLOW == 0
	case renameForm, linkForm:
		s.access(n, c)
		if c.op, c.path = Write, 1; c.dir != none {
			c.dir, c.path = 2, 3
		}
	case ringForm:
		if !s.isEventLoopRing(n) {
			s.gap("a program used io_uring")
		}
		return
	case seccompForm:
		if n.args[0] == unix.SECCOMP_SET_MODE_FILTER && n.args[1]&unix.SECCOMP_FILTER_FLAG_NEW_LISTENER != 0 {
			s.note(func(o *Outcome) { o.MayHaveFailed = "a program wanted to trace its own children" })
		}
		return
	case rootForm:
		s.gap("a program changed its root or namespace")
		return
	case mountForm:
		// A traced process may serve the filesystem, and then a look into it would wait for ever.
		s.gap("a program mounted a filesystem")
		s.blind = true
		return
	}
	s.access(n, c)
}

func (s *session) access(n *notification, c call) {
	name, ok := "", true
	if c.path != none {
		name, ok = s.text(n, n.args[c.path])
	}
	if !ok || name == "" && c.op != List && c.op != Execute {
		return
	}
	if !strings.HasPrefix(name, "/") {
		link := "cwd"
		if c.dir != none && int32(n.args[c.dir]) != unix.AT_FDCWD {
			link = "fd/" + strconv.Itoa(int(int32(n.args[c.dir])))
		}
		dir := s.procLink(n, link)
		if !strings.HasPrefix(dir, "/") || strings.HasSuffix(dir, " (deleted)") {
			return
		}
		name = strings.TrimSuffix(dir+"/"+name, "/")
	}
	if c.op == Execute && s.confined {
		if cause := hindrance(name); cause != "" {
			s.note(func(o *Outcome) { o.Hindered = cause })
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.record(Access{Path: name, Op: c.op, Follow: c.follow})
}

func (s *session) procLink(n *notification, link string) string {
	target, err := os.Readlink("/proc/" + strconv.Itoa(int(n.thread)) + "/" + link)
	if errors.Is(err, os.ErrPermission) || err != nil && link == "cwd" && unix.Kill(int(n.thread), 0) == nil {
		s.closedToUs()
	}
	return target
}

func (s *session) closedToUs() {
	s.gap("a process could not be looked into")
	if s.confined {
		s.note(func(o *Outcome) {
			o.MayHaveFailed = "a process that could not be looked into may have needed privileges"
		})
	}
}

// read copies from the caller's memory, up to the first page that is not mapped.
func (s *session) read(n *notification, address uint64, buffer []byte) []byte {
	local := [1]unix.Iovec{{Base: &buffer[0], Len: uint64(len(buffer))}}
	remote := [1]unix.RemoteIovec{{Base: uintptr(address), Len: len(buffer)}}
	size, err := unix.ProcessVMReadv(int(n.thread), local[:], remote[:], 0)
	if err != nil && !errors.Is(err, unix.EFAULT) && !errors.Is(err, unix.ESRCH) {
		s.closedToUs()
	}
	return buffer[:max(size, 0)]
}

// text reads a path. One that cannot be read or is too long fails the call too.
func (s *session) text(n *notification, address uint64) (string, bool) {
	for _, size := range [...]int{256, unix.PathMax} {
		if text, _, ended := bytes.Cut(s.read(n, address, s.buffer[:size]), []byte{0}); ended {
			return string(text), true
		}
	}
	return "", false
}

func (s *session) word(n *notification, address uint64) uint64 {
	if data := s.read(n, address, s.buffer[:8]); len(data) == 8 {
		return binary.LittleEndian.Uint64(data)
	}
	return 0
}

// isEventLoopRing knows the ring that Node always makes, and uses for epoll alone.
func (s *session) isEventLoopRing(n *notification) bool {
	const libuvEntries, flagsOffset, submissionPolling = 256, 8, 1 << 1
	return uint32(n.args[0]) == libuvEntries && s.word(n, n.args[1]+flagsOffset)&submissionPolling == 0 &&
		strings.HasPrefix(path.Base(s.procLink(n, "exe")), "node")
}

// hindrance says why a confined process cannot run the program as it should, or returns "".
func hindrance(program string) string {
	if !grantsPrivilege(program) {
		return ""
	}
	return path.Base(program) + " needs privileges that a traced program cannot gain"
}

func grantsPrivilege(program string) bool {
	var st unix.Stat_t
	if unix.Stat(program, &st) != nil || st.Mode&unix.S_IFMT != unix.S_IFREG {
		return false
	}
	size, _ := unix.Getxattr(program, "security.capability", nil)
	return st.Mode&unix.S_ISUID != 0 && int(st.Uid) != os.Geteuid() ||
		st.Mode&unix.S_ISGID != 0 && int(st.Gid) != os.Getegid() || size > 0 && os.Geteuid() != 0
}
