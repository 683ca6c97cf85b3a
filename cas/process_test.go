package cas

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

const (
	dirVariable   = "CAS_TEST_DIR"
	firstVariable = "CAS_TEST_FIRST"
	countVariable = "CAS_TEST_COUNT"
)

// writer returns this test again as a process that commits count records from
// first on, and prints the number of each.
func writer(t *testing.T, dir string, first, count int) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), dirVariable+"="+dir,
		firstVariable+"="+strconv.Itoa(first), countVariable+"="+strconv.Itoa(count))
	return cmd
}

func ranAsWriter(t *testing.T) bool {
	first, _ := strconv.Atoi(os.Getenv(firstVariable))
	count, _ := strconv.Atoi(os.Getenv(countVariable))
	for n := first; n < first+count; n++ {
		s := open(t, os.Getenv(dirVariable), 0)
		s.patience = time.Minute
		commit(t, s, n, noise(n, 100), noise(n%3, 140<<10))
		wantHits(t, s, first, n)
		fmt.Println(n)
	}
	return count > 0
}

func TestProcessesShareAStore(t *testing.T) {
	if ranAsWriter(t) {
		return
	}
	const processes, each = 6, 15
	dir := t.TempDir()
	var (
		writers        [processes]*exec.Cmd
		stdout, stderr [processes]bytes.Buffer
	)
	for i := range writers {
		writers[i] = writer(t, dir, i*each, each)
		writers[i].Stdout, writers[i].Stderr = &stdout[i], &stderr[i]
		check(t, writers[i].Start())
	}
	for i, cmd := range writers {
		if err := cmd.Wait(); err != nil || stderr[i].Len() > 0 {
			t.Errorf("%v\n%s%s", err, &stdout[i], &stderr[i])
		}
	}
	for n := range processes * each {
		wantHits(t, open(t, dir, 0), n)
	}
}

func TestAKillLosesNothingThatWasCommitted(t *testing.T) {
	if ranAsWriter(t) {
		return
	}
	dir := t.TempDir()
	var committed []int
	for round := range 20 {
		cmd := writer(t, dir, round*1000, 1000)
		stdout, err := cmd.StdoutPipe()
		check(t, err)
		check(t, cmd.Start())
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			n, err := strconv.Atoi(lines.Text())
			check(t, err)
			if committed = append(committed, n); n == round*1000 {
				time.Sleep(time.Duration(round) * 300 * time.Microsecond) // moves the kill through a commit
				check(t, cmd.Process.Kill())
			}
		}
		if cmd.Wait() == nil {
			t.Fatal("the writer was not killed")
		}
		wantHits(t, open(t, dir, 0), committed...)
	}
}
