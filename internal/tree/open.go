package tree

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Dir is [os.DirFS] on [OpenFile], for files that are read on every start.
type Dir string

// Open implements [fs.FS].
func (d Dir) Open(name string) (fs.File, error) {
	return OpenFile(filepath.Join(string(d), name), os.O_RDONLY, 0)
}

// Stat implements [fs.StatFS].
func (d Dir) Stat(name string) (fs.FileInfo, error) {
	return os.Stat(filepath.Join(string(d), name))
}

// ReadDir lists a folder in no particular order.
func ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}
