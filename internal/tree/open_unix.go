//go:build unix

package tree

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// OpenFile is [os.OpenFile] for a file on disk. It skips the five system calls
// with which that one offers every file to the network poller.
func OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	for {
		fd, err := syscall.Open(name, flag|syscall.O_CLOEXEC, uint32(perm))
		if err == nil {
			return os.NewFile(uintptr(fd), name), nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
}
