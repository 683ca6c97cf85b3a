//go:build !linux

package observe

import "io/fs"

// changeTime is never called here, as nothing is traced.
func changeTime(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }
