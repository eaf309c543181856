package transform

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kiroify/kiroify/internal/diag"
)

// variables turns Claude Code's substitutions into paths and values.
func (r *rewriter) variables() {
	var roots [][2]int
	for start := range r.find("$") {
		if next := r.at(start + 1); next != '{' && next != 'C' {
			continue
		}
		name, end, braced := r.variableAt(start)
		switch key, isOption := strings.CutPrefix(name, "user_config."); {
		case name == "CLAUDE_PLUGIN_ROOT":
			roots = append(roots, [2]int{start, end})
		case name == "CLAUDE_SKILL_DIR" && r.Places.SkillDir() != "":
			r.replace(start, end, r.Places.SkillDir())
		case !braced:
		case name == "CLAUDE_PLUGIN_DATA" && r.Places.DataDir() != "":
			r.replace(start, end, r.Places.DataDir())
		case name == "CLAUDE_PROJECT_DIR":
			r.replace(start, end, ".")
		case isOption && r.Places.Declares(key):
			value, problem := r.Places.Option(key)
			r.replace(start, end, value)
			if problem != nil {
				r.report(problem, start, "option %s is read from %s", key, value)
			}
		case r.Role <= Agent && (name == "CLAUDE_SESSION_ID" || name == "CLAUDE_EFFORT" || name == "CLAUDE_SKILL_DIR" || name == "CLAUDE_PLUGIN_DATA"):
			r.report(diag.VariableLeft, start, "${%s} is left as it is", name)
		}
	}
	r.pluginRoots(roots)
}

// variableAt reads $NAME, ${NAME} or ${NAME:-default}.
func (r *rewriter) variableAt(start int) (name string, end int, braced bool) {
	if r.at(start+1) != '{' {
		end = r.skip(start+1, isWord)
		return r.Text[start+1 : end], end, false
	}
	end = r.skip(start+2, func(b byte) bool { return isName(b) || b == '.' })
	name = r.Text[start+2 : end]
	if strings.HasPrefix(r.Text[end:], ":-") {
		end = r.skip(end, func(b byte) bool { return !oneOf(b, "{}\n") })
	}
	if r.at(end) != '}' {
		return "", end, false
	}
	return name, end + 1, true
}

// pluginRoots rewrites ${CLAUDE_PLUGIN_ROOT} where it leads to a real file.
// Text that teaches plugin writing is full of paths that do not, and there a
// bare variable is the subject of the sentence, not a path.
func (r *rewriter) pluginRoots(uses [][2]int) {
	var bare, left [][2]int
	for _, use := range uses {
		start, end := use[0], use[1]
		quoted := r.at(end) == '"' && r.at(end+1) == '/'
		switch {
		case quoted && r.rootedPath(start, end+1, `"`), r.at(end) == '/' && r.rootedPath(start, end, ""):
		case quoted || r.at(end) == '/':
			left = append(left, use)
		default:
			bare = append(bare, use)
		}
	}
	teaching, practising := len(left) > 0, len(bare)+len(left) < len(uses)
	for _, use := range bare {
		region := r.doc.At(use[0])
		inCommand := region.Block() || region.Span && region.End-region.Start > use[1]-use[0]
		if !teaching && r.Places.Exists(".") && (inCommand || r.Role <= Agent && (practising || r.followsPreposition(use[0]))) {
			r.replace(use[0], use[1], r.Places.Path("."))
		} else {
			left = append(left, use)
		}
	}
	if len(left) > 0 && r.Role != Support {
		r.report(diag.VariableLeft, left[0][0], "%s names no file of the plugin", r.Text[left[0][0]:r.pathEnd(left[0][1])])
	}
}

// followsPreposition tells "the files in X" and "Root: X", which are about a
// place, from "write paths with X".
func (r *rewriter) followsPreposition(start int) bool {
	lead := r.skipBack(start, isMarkup)
	return slices.Contains([]string{"at", "in", "from", "under", "into", "to", "is", "inside"}, r.wordBefore(lead)) || oneOf(r.at(lead-2), ":=")
}

// baseDirs follows {baseDir} to a real file. By convention it is the skill's
// folder, and some authors mean the plugin's.
func (r *rewriter) baseDirs() {
	const placeholder = "{baseDir}/"
	skill := path.Dir(r.File)
	for start := range r.find(placeholder) {
		for skill != path.Dir(skill) && !r.Places.Exists(skill+"/SKILL.md") {
			skill = path.Dir(skill)
		}
		for _, dir := range []string{skill, "."} {
			if source, end, ok := r.existingPath(dir, start+len(placeholder)); ok && source != "." && r.at(start-1) != '$' {
				r.replacePath(start, end, source, "")
				break
			}
		}
	}
}

// rootedPath rewrites the variable at start and the path at slash, if that is real.
func (r *rewriter) rootedPath(start, slash int, closingQuote string) bool {
	source, end, ok := r.existingPath(".", slash+1)
	if ok {
		r.replacePath(start, end, source, closingQuote)
	}
	return ok
}

func (r *rewriter) replacePath(start, end int, source, suffix string) {
	spell := r.Places.Path
	if r.inLinkTarget(start) {
		spell = r.Places.Link
	}
	r.replace(start, end, spell(source)+trailingSlash(r.Text[:end])+suffix)
}

// existingPath resolves the path at start against dir. A placeholder or a glob
// ends it at the folder before.
func (r *rewriter) existingPath(dir string, start int) (source string, end int, ok bool) {
	end = r.pathEnd(start)
	ends := []int{end}
	if oneOf(r.at(end), "*{<[$") {
		ends[0] = start + strings.LastIndexByte(r.Text[start:end], '/') + 1
	} else if r.at(end) >= utf8.RuneSelf || r.at(end) == ' ' {
		// The name may go on in another script or after a space: try up to its extension.
		if i := strings.IndexByte(r.after(end), '.'); i >= 0 {
			ends = []int{r.pathEnd(end + i), end}
		}
	}
	for _, end := range ends {
		if source = path.Join(dir, r.Text[start:end]); r.Places.Exists(source) {
			return source, end, true
		}
	}
	return "", 0, false
}

func trailingSlash(written string) string {
	if strings.HasSuffix(written, "/") {
		return "/"
	}
	return ""
}

// programs says where the commands are that Claude Code would put on PATH.
func (r *rewriter) programs() {
	for _, program := range r.Places.Programs() {
		for start := range r.find(program) {
			if !isPath(r.at(start-1)) && !isName(r.at(start+len(program))) && !r.doc.At(start).Prose() {
				r.note("`" + program + "` is not on PATH: run it as `" + r.Places.Path("bin/"+program) + "`.")
				break
			}
		}
	}
}
