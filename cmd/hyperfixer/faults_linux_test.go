package main_test

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func startFaults(t *testing.T) *faultSite {
	t.Parallel()
	dependOnSources(t)
	return newFaultSite(t, t.TempDir(), 0)
}

// killDuring kills a run at a random moment of the span. If the run ends first,
// it returns false and corrects the span.
func (s *faultSite) killDuring(span *time.Duration) bool {
	cmd := s.hyperfixer("run")
	s.must(cmd.Start())
	started := time.Now()
	kill := time.AfterFunc(time.Duration(s.random.Float64()*float64(*span)), func() { _ = cmd.Process.Kill() })
	_ = cmd.Wait()
	kill.Stop()
	if !cmd.ProcessState.Exited() {
		*span += *span / 20 // so that the end of a run stays within reach
		return true
	}
	if *span = time.Since(started); cmd.ProcessState.Success() == s.isRed() {
		s.Fatalf("%s: %v, on a tree that is red: %v", s.step, cmd.ProcessState, s.isRed())
	}
	return false
}

func TestFaultKills(t *testing.T) {
	s := startFaults(t)
	for version := range versions {
		s.choose(version, "")
		s.expectRightRun()
	}
	s.gatesRan()
	restoring, storing := 20*time.Millisecond, 100*time.Millisecond
	version, inRestores, built := 0, 0, false
	for kills := 0; kills < faultCount(25, 1000); {
		s.step = fmt.Sprint("kill ", kills)
		version = (version + 1 + s.random.IntN(versions-1)) % versions
		span, nonce := &restoring, ""
		s.repair()
		if s.random.IntN(2) == 0 {
			if span, nonce = &storing, fmt.Sprint(s.random.Uint64()); s.random.IntN(3) == 0 {
				s.spoil()
			}
		}
		if s.choose(version, nonce); s.killDuring(span) {
			kills++
		}
		if s.isRestoring() {
			inRestores++
		}
		s.expectNoFalseGreen()
		if built = s.gatesRan() || built; s.random.IntN(3) == 0 {
			continue // the next kill meets this one's remains
		}
		if s.random.IntN(2) == 0 {
			version = (version + 1) % versions
			s.choose(version, "")
			s.repair()
		}
		output := s.expectRightRun()
		if s.gatesRan() && !built && s.files["src/nonce"] == "" {
			t.Fatalf("%s: the kill cost a restore:\n%s", s.step, output)
		}
		built = false
	}
	s.expectRightRun()
	s.expectNoStrays()
	t.Logf("%d kills left a restore unfinished", inRestores)
}

func (s *faultSite) isRestoring() bool {
	notes, _ := fs.Glob(os.DirFS(s.root), ".hyperfixer/restoring.*")
	return slices.ContainsFunc(notes, func(name string) bool {
		note, _ := os.ReadFile(s.path(name))
		return len(note) > 0
	})
}

// TestFaultTornOutput aims at the moment that few random kills hit.
func TestFaultTornOutput(t *testing.T) {
	s := startFaults(t)
	for _, version := range []int{1, 0} {
		s.choose(version, "")
		s.expectRightRun()
	}
	s.gatesRan()
	for deadline := time.Now().Add(hangLimit); !s.isRestoring(); {
		if time.Now().After(deadline) {
			t.Fatal("no run was caught restoring")
		}
		s.must(os.RemoveAll(s.path("dist")))
		cmd := s.hyperfixer("run")
		s.must(cmd.Start())
		for alive(cmd.Process.Pid) && !s.isRestoring() {
			time.Sleep(50 * time.Microsecond)
		}
		_, _ = cmd.Process.Kill(), cmd.Wait()
	}
	s.must(writeFile(s.path("dist/d1/0-7"), s.files["assets/0/d1/0-7"][:4096]))
	s.choose(1, "")
	if output := s.expectRightRun(); s.gatesRan() {
		t.Fatalf("the torn file cost a restore:\n%s", output)
	}
}

func TestFaultDamagedState(t *testing.T) {
	s := startFaults(t)
	s.expectRightRun()
	s.shell("cp -a .hyperfixer $WORK/state")
	faults := 0
	for _, name := range s.list(".hyperfixer") {
		intact, err := os.ReadFile(s.work + "/state" + strings.TrimPrefix(name, ".hyperfixer"))
		s.must(err)
		for i := 0; i < faultCount(2, 24) && len(intact) > 0; i++ {
			at := s.random.IntN(len(intact))
			damaged := intact[:at]
			if s.step = fmt.Sprint(name, " cut at ", at); i%2 == 1 {
				s.step, damaged = fmt.Sprint(name, " flipped at ", at), flipped(intact, at, s.random.IntN(8))
			}
			s.shell("rm -rf .hyperfixer dist; cp -a $WORK/state .hyperfixer")
			s.must(os.WriteFile(s.path(name), damaged, 0o666))
			s.spoil()
			if s.expectNoFalseGreen(); s.random.IntN(3) == 0 {
				s.expectRightRun()
			}
			s.repair()
			s.expectRightRun()
			if *allFaults { // the cache has healed
				s.gatesRan()
				if output := s.expectRightRun(); s.gatesRan() {
					t.Fatalf("%s: still a miss:\n%s", s.step, output)
				}
			}
			faults++
		}
	}
	t.Logf("%d faults", faults)
}

func flipped(data []byte, at, bit int) []byte {
	data = slices.Clone(data)
	data[at] ^= 1 << bit
	return data
}

// TestFaultFlippedVerdict flips the names of fields, which JSON would then drop in silence.
func TestFaultFlippedVerdict(t *testing.T) {
	s := startFaults(t)
	const name = ".hyperfixer/verdict.json"
	for _, ranOn := range []string{"fun", "BAD"} {
		s.write("flag.txt", ranOn)
		s.expectRightRun()
		s.write("flag.txt", "BAD")
		intact, err := os.ReadFile(s.path(name))
		s.must(err)
		for at := range intact {
			if *allFaults || strings.HasPrefix(string(intact[at+1:]), `": `) {
				s.step = fmt.Sprintf("flipped the end of %q", intact[max(0, at-20):at+1])
				s.must(os.WriteFile(s.path(name), flipped(intact, at, s.random.IntN(faultCount(4, 8))), 0o666))
				s.expectNoFalseGreen()
			}
		}
	}
}

func TestFaultFileSizeLimit(t *testing.T) {
	s := startFaults(t)
	s.starve(faultCount(6, 100), s.limitFileSize)
}

func (s *faultSite) limitFileSize() (lift func()) {
	blocks := s.random.IntN(1 << s.random.IntN(13))
	s.wrapper = []string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, blocks), "sh"}
	return func() { s.wrapper = nil }
}

// starve runs while writes fail, when any verdict will do but a false green, and then again.
func (s *faultSite) starve(rounds int, restrict func() (lift func())) {
	for round := range rounds {
		s.step = fmt.Sprint("round ", round)
		s.choose(s.random.IntN(versions), fmt.Sprint(s.random.IntN(1+round/4)))
		if s.repair(); s.random.IntN(3) == 0 {
			s.spoil()
		}
		if s.random.IntN(8) == 0 {
			s.must(os.RemoveAll(s.path(".hyperfixer")))
		}
		lift := restrict()
		if code, output := s.exits("run", 0, 1, 2, 3); code == 0 && s.isRed() {
			s.Fatalf("%s: falsely green:\n%s", s.step, output)
		} else if code == 0 {
			s.expectFiles()
		}
		s.expectNoFalseGreen()
		lift()
		s.expectRightRun()
	}
	s.expectNoStrays()
}

func TestFaultEightCheckoutsOnOneCache(t *testing.T) {
	t.Parallel()
	dependOnSources(t)
	cache, work := t.TempDir(), t.TempDir()
	var all sync.WaitGroup
	for i := range uint64(8) {
		// Not t.Parallel, which would run only as many at once as there are CPUs.
		all.Go(func() {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				s := newFaultSite(t, t.TempDir(), i)
				s.work, s.flags = work, []string{"--cache-dir", cache} // $WORK is in the keys
				for round := range faultCount(3, 50) {
					s.step = fmt.Sprint("round ", round)
					s.choose(s.random.IntN(versions), fmt.Sprint(round/3))
					if s.repair(); s.random.IntN(4) == 0 {
						s.spoil()
					}
					s.expectNoFalseGreen()
					s.expectRightRun()
				}
			})
		})
	}
	all.Wait()
}

func TestFaultEightRunsInOneCheckout(t *testing.T) {
	s := startFaults(t)
	for round := range faultCount(2, 30) {
		s.choose(round%versions, "")
		if s.repair(); round%2 == 1 {
			s.spoil()
		}
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				cmd := s.hyperfixer("run", "--wait")
				if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != round%2 {
					t.Errorf("round %d: %v\n%s", round, err, out)
				}
			})
		}
		all.Wait()
		s.expectFiles()
	}
	s.expectNoStrays()
}
