package migrate

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// maxGlobs bounds how far alternatives are multiplied out.
const maxGlobs = 32

// narrowGlobs returns globs that match nothing that a 2.x pattern did not.
// faithful is false if they match much less.
func narrowGlobs(pattern string) (globs []string, faithful bool) {
	return translate(pattern, false)
}

// wideGlobs returns globs that match all that a 2.x pattern did. faithful is
// false if they match much more.
func wideGlobs(pattern string) (globs []string, faithful bool) {
	return translate(pattern, true)
}

type translator struct {
	wide, faithful bool
}

func translate(pattern string, wide bool) ([]string, bool) {
	t := &translator{wide: wide, faithful: true}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return t.giveUp(), false
	}
	var globs []string
	for _, marked := range t.expand(parsed) {
		// Kiro's guide reads ^x as a prefix. With no anchor at all, 2.x versions differ.
		rest, starts := strings.CutPrefix(marked, start)
		glob, ends := strings.CutSuffix(rest, end)
		if !ends && (starts || wide) {
			glob += "*"
		}
		if !starts && wide {
			glob = "*" + glob
		}
		if strings.ContainsAny(glob, start+end) {
			// An anchor in the middle: what stands beyond it may match nothing at all.
			glob = strings.Join(t.giveUp(), "")
		}
		for strings.Contains(glob, "**") {
			glob = strings.ReplaceAll(glob, "**", "*")
		}
		if glob != "" && !slices.Contains(globs, glob) {
			globs = append(globs, glob)
		}
	}
	return globs, t.faithful
}

// The anchors, while a pattern is expanded.
const start, end = "\x02", "\x03"

func (t *translator) giveUp() []string {
	if t.faithful = false; t.wide {
		return []string{"*"}
	}
	return nil
}

func (t *translator) expand(re *syntax.Regexp) (globs []string) {
	switch re.Op {
	case syntax.OpEmptyMatch:
		return []string{""}
	case syntax.OpBeginText, syntax.OpBeginLine:
		return []string{start}
	case syntax.OpEndText, syntax.OpEndLine:
		return []string{end}
	case syntax.OpLiteral:
		if literal := string(re.Rune); re.Flags&syntax.FoldCase == 0 && !strings.Contains(literal, "*") {
			return []string{literal}
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		// Mostly a dot that nobody escaped.
		return t.starOr(".")
	case syntax.OpCharClass:
		return t.class(re)
	case syntax.OpStar, syntax.OpPlus:
		return t.repeat(re)
	case syntax.OpCapture:
		return t.expand(re.Sub[0])
	case syntax.OpQuest:
		return append(t.expand(re.Sub[0]), "")
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			globs = append(globs, t.expand(sub)...)
		}
		return globs
	case syntax.OpConcat:
		return t.concat(re.Sub)
	default:
	}
	return t.giveUp()
}

// starOr is for a piece that both forms say nearly exactly.
func (t *translator) starOr(narrow ...string) []string {
	if t.wide {
		return []string{"*"}
	}
	return narrow
}

func isSpace(re *syntax.Regexp) bool {
	return re.Op == syntax.OpCharClass && slices.Contains(re.Rune, ' ') && !slices.ContainsFunc(re.Rune, func(r rune) bool { return !unicode.IsSpace(r) })
}

func (t *translator) class(re *syntax.Regexp) (globs []string) {
	if isSpace(re) {
		return t.starOr(" ")
	}
	for span := range slices.Chunk(re.Rune, 2) {
		for r := span[0]; r <= span[1]; r++ {
			if globs = append(globs, string(r)); len(globs) > 4 || r == '*' {
				return t.giveUp()
			}
		}
	}
	return globs
}

func (t *translator) repeat(re *syntax.Regexp) []string {
	switch sub := re.Sub[0]; {
	case isSpace(sub) && re.Op == syntax.OpStar:
		return t.starOr(" ", "")
	case isSpace(sub):
		return t.starOr(" ")
	case (sub.Op == syntax.OpAnyChar || sub.Op == syntax.OpAnyCharNotNL) && (re.Op == syntax.OpStar || t.wide):
		return []string{"*"}
	}
	return t.giveUp()
}

func (t *translator) concat(parts []*syntax.Regexp) []string {
	globs := []string{""}
	for _, part := range parts {
		tails := t.expand(part)
		if len(globs)*len(tails) > maxGlobs {
			tails = t.giveUp()
		}
		var longer []string
		for _, head := range globs {
			for _, tail := range tails {
				longer = append(longer, head+tail)
			}
		}
		globs = longer
	}
	return globs
}
