//go:build unix

package process

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// Detach makes a command outlive its parent's terminal and process group.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

func killTree(leader *os.Process) error {
	return syscall.Kill(-leader.Pid, syscall.SIGKILL)
}

func sameName(a, b string) bool { return a == b }

// Become replaces this process with a program, so that stdio, signals and the
// exit code are the program's own. It returns only if that fails.
func Become(program string, args []string, env Environment) (exitCode int, err error) {
	err = syscall.Exec(program, args, env)
	if errors.Is(err, syscall.ENOEXEC) {
		// As execvp does for a script with no #! line.
		err = syscall.Exec("/bin/sh", append([]string{"sh", program}, args[1:]...), env)
	}
	return 0, err
}
