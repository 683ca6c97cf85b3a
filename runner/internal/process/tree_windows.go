package process

import (
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tree is a command's processes, held in a job object. The job dies with its
// handle, and so with the runner; a daemon survives by breaking away from it.
type tree struct {
	cmd *exec.Cmd
	job windows.Handle
}

// start starts c suspended, so that it is in the job before it has children.
func start(c Command, out *output) (*tree, error) {
	env, _ := markedEnv(c.Env)
	cmd := &exec.Cmd{
		Path: c.Path, Args: c.Args, Dir: c.Dir, Env: env,
		Stdout: out.stdout.writeEnd, Stderr: out.stderr.writeEnd,
		SysProcAttr: &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED},
	}
	if isBatchFile(c.Path) {
		if err := throughShell(cmd); err != nil {
			return nil, err
		}
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("create a job object: %w", err)
	}
	t := &tree{cmd: cmd, job: job}
	if err := cmd.Start(); err != nil {
		t.release()
		return nil, err
	}
	var adoptErr error
	err = cmd.Process.WithHandle(func(process uintptr) { adoptErr = t.adopt(windows.Handle(process)) })
	if err = errors.Join(err, adoptErr); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		t.release()
		return nil, fmt.Errorf("put %s in a job object: %w", c.Path, err)
	}
	return t, nil
}

// adopt puts the suspended process in the job and lets it run.
func (t *tree) adopt(process windows.Handle) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	kernel := windows.NewLazySystemDLL("kernel32.dll")
	// Unlike the typed wrapper, Call keeps the pointer valid while it runs.
	if ok, _, err := kernel.NewProc("SetInformationJobObject").Call(uintptr(t.job),
		windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), unsafe.Sizeof(limits)); ok == 0 {
		return err
	}
	if err := windows.AssignProcessToJobObject(t.job, process); err != nil {
		return err
	}
	// ResumeThread needs a handle that os/exec has closed.
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (t *tree) wait() Exit {
	_ = t.cmd.Wait()
	return Exit{Code: t.cmd.ProcessState.ExitCode()}
}

// terminate sends Ctrl-Break. Without a console there is no polite way.
func (t *tree) terminate() {
	if windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(t.cmd.Process.Pid)) != nil {
		t.kill()
	}
}

func (t *tree) kill() { _ = windows.TerminateJobObject(t.job, 1) }

func (t *tree) gone() bool {
	// JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
	var accounting struct {
		_      [4]int64
		_, _   uint32
		active uint32
		_      uint32
	}
	ok, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("QueryInformationJobObject").Call(uintptr(t.job),
		windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(&accounting)), unsafe.Sizeof(accounting), 0)
	return ok != 0 && accounting.active == 0
}

func (t *tree) groupEmpty() bool { return t.gone() }
func (t *tree) killGroup()       { t.kill() }
func (t *tree) release()         { _ = windows.CloseHandle(t.job) }
