package tree

import (
	"io/fs"
	"os"
)

// ReadDir lists a folder in no particular order.
func ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}
