//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// floorThreads is fixed, so that the figure means the same on every machine.
const floorThreads = 2

// printFloor times the least that a cached run must do beyond starting: one
// stat of each file below root, from its directory's descriptor. The names are
// listed beforehand, as a stat index would have them.
func printFloor(root string, runs int) error {
	names, files := map[string][]string{}, 0
	var dirs []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			names[filepath.Dir(path)] = append(names[filepath.Dir(path)], entry.Name())
			files++
		case entry.Name() == ".git" || entry.Name() == ".hyperfixer":
			return fs.SkipDir
		default:
			dirs = append(dirs, filepath.Clean(path))
		}
		return nil
	})
	if err != nil {
		return err
	}
	fastest := time.Duration(1<<63 - 1)
	cpu := fastest
	for range runs {
		started, used := time.Now(), cpuTime()
		var threads sync.WaitGroup
		for thread := range floorThreads {
			threads.Go(func() {
				for i := thread; i < len(dirs); i += floorThreads {
					statAll(dirs[i], names[dirs[i]])
				}
			})
		}
		threads.Wait()
		fastest, cpu = min(fastest, time.Since(started)), min(cpu, cpuTime()-used)
	}
	_, err = fmt.Fprintf(os.Stdout, "%d files in %d folders: %.1f ms, %.1f ms of CPU (the best of %d)\n",
		files, len(dirs), fastest.Seconds()*1000, cpu.Seconds()*1000, runs)
	return err
}

// statAll ignores errors: the walk has just seen every name.
func statAll(dir string, names []string) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return
	}
	var status unix.Stat_t
	_ = unix.Fstat(fd, &status)
	for _, name := range names {
		_ = unix.Fstatat(fd, name, &status, unix.AT_SYMLINK_NOFOLLOW)
	}
	_ = unix.Close(fd)
}

// cpuTime is the user and system time of this process so far.
func cpuTime() time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
