package kiro

import (
	"path"
	"strings"
	"unicode/utf8"

	"github.com/kiroify/kiroify/internal/diag"
	"github.com/kiroify/kiroify/namenorm"
)

// portable leaves out the files that would break a teammate's checkout: names
// that Windows forbids, and all but the first of those that differ only by case.
func portable(files []string, dir string) (kept []string, problems []diag.Diagnostic) {
	spellings := make(map[string]string, len(files))
	for _, file := range files {
		if why := whyUnportable(file, dir, spellings); why != "" {
			problems = append(problems, diag.BadFileName.At(file, 0, "is left out: %s", why))
			continue
		}
		kept = append(kept, file)
		for name := file; name != dir && spellings[strings.ToLower(name)] == ""; name = path.Dir(name) {
			spellings[strings.ToLower(name)] = name
		}
	}
	return kept, problems
}

func whyUnportable(file, dir string, spellings map[string]string) string {
	for name := file; name != dir; name = path.Dir(name) {
		switch first := spellings[strings.ToLower(name)]; {
		case first == name:
			return ""
		case first != "":
			return name + " differs from " + first + " only by letter case"
		case forbiddenOnWindows(path.Base(name)):
			return "Windows forbids the name " + path.Base(name)
		}
	}
	return ""
}

func forbiddenOnWindows(name string) bool {
	return namenorm.Device(name) || strings.ContainsAny(name[len(name)-1:], ". ") || !utf8.ValidString(name) ||
		strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"\|?*`, r) })
}
