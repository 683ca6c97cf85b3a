package hashing

import (
	"path/filepath"
	"strings"
)

// Disturbance compares the tree with the same one from a later snapshot, and
// returns the path of something that did not hold still in between, or "". It
// ends in a slash if all that is known is that a file came and went there.
// Equal digests are not enough: a file may have been changed and changed back.
func (t *Tree) Disturbance(later *Tree) string {
	for i := range max(len(t.parts), len(later.parts)) {
		var path string
		switch {
		case i >= len(t.parts):
			path = later.parts[i].first()
		case i >= len(later.parts) || t.parts[i].label != later.parts[i].label:
			path = t.parts[i].first()
		case t.parts[i].single || later.parts[i].single:
			if before, after := t.parts[i].node, later.parts[i].node; before.digest != after.digest ||
				before.files > 0 && before.members[0].stamp != after.members[0].stamp {
				path = t.parts[i].first()
			}
		default:
			path = t.snapshot.disturbance(t.parts[i].node, later.parts[i].node, !t.parts[i].ambient)
		}
		if dir, visited := strings.CutSuffix(path, "/"); visited {
			return t.snapshot.display(dir) + "/"
		} else if filepath.IsAbs(path) {
			return t.snapshot.display(path)
		} else if path != "" {
			return path
		}
	}
	return ""
}

// first names something in a part that came or went.
func (p part) first() string {
	if p.node.folder == nil {
		return p.label
	}
	if p.single {
		return p.node.folder.path
	}
	return p.node.first()
}

func (n *node) first() string {
	if len(n.members) == 0 {
		return n.folder.path
	}
	return n.pathOf(n.members[0])
}

func (n *node) pathOf(m member) string {
	if m.kind == directory {
		return m.node.first()
	}
	return join(n.folder.path, m.name)
}

func (s *Scanner) disturbance(before, after *node, strict bool) string {
	for i := range max(len(before.members), len(after.members)) {
		if i >= len(before.members) || i < len(after.members) && after.members[i].name < before.members[i].name {
			return after.pathOf(after.members[i])
		}
		was := before.members[i]
		if i >= len(after.members) || was.name != after.members[i].name || was.kind != after.members[i].kind {
			return before.pathOf(was)
		}
		switch is := after.members[i]; {
		case was.kind == directory:
			if path := s.disturbance(was.node, is.node, strict); path != "" {
				return path
			}
		case was.node != nil || is.node != nil || was.stamp != is.stamp || was.digest != is.digest || was.text != is.text:
			return before.pathOf(was)
		}
	}
	if before.digest != after.digest {
		return before.folder.path
	}
	if strict && !before.selection.named && s.hadVisitor(before, after) {
		return before.folder.path + "/"
	}
	return ""
}

// hadVisitor reports whether a file may have come and gone: the directory was
// written, and no entry outside the selection accounts for that.
func (s *Scanner) hadVisitor(before, after *node) bool {
	was, is := before.folder, after.folder
	if was.stamp == is.stamp {
		return false
	}
	if was.stamp.inode != is.stamp.inode || was.stamp.mtime == is.stamp.mtime {
		return true // replaced, or moved away and back
	}
	if len(was.entries) != len(is.entries) {
		return false
	}
	members := after.members
	for i := range is.entries {
		name := is.entries[i].name
		if len(members) > 0 && members[0].name == name {
			members = members[1:]
		} else if path := join(is.path, name); !s.isPrivate(path) {
			// An entry that was made anew is no older than the directory's last change.
			if st, err := s.stamped(statPath(path)); !was.has(name) || err == nil && st.ctime >= is.stamp.mtime {
				return false
			}
		}
	}
	return true
}
