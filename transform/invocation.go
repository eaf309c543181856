package transform

import (
	"slices"
	"strings"
)

// shellOutput turns !`command`, which Claude Code runs before the model reads
// the text, into an instruction to run it.
func (r *rewriter) shellOutput() {
	if r.Role > Skill {
		return
	}
	for bang := range r.find("!`") {
		if !oneOf(r.at(bang-1), " \t\n") || !r.doc.At(bang).Prose() {
			continue
		}
		code := r.skip(bang+1, func(b byte) bool { return b == '`' })
		if span := r.doc.At(code + 1); span.Span {
			closing := r.skip(r.skip(span.End, func(b byte) bool { return b == ' ' }), func(b byte) bool { return b == '`' })
			verb := "run "
			if strings.Trim(r.before(bang), " \t-*") == "" {
				verb = "Run "
			}
			r.replace(bang, bang+1, verb)
			r.replace(closing, closing, " and use its output")
		}
	}
	for fence := range r.find("```!") {
		indent := r.before(fence)
		if strings.TrimSpace(indent+r.after(fence)) == "```!" && r.doc.At(fence).Prose() {
			r.replace(fence, fence+len("```!"), "Run this and use its output:\n\n"+indent+"```sh")
		}
	}
}

// arguments explains the placeholders, since Kiro's IDE fills in none of them.
func (r *rewriter) arguments() {
	if r.Role > Skill {
		return
	}
	var meanings []string
	if strings.Contains(r.Text, "$ARGUMENTS") {
		meanings = append(meanings, "`$ARGUMENTS` stands for the text that the user gave with this skill")
	}
	if first := r.firstPositional(); first != "" {
		meanings = append(meanings, "`"+first+"` stands for the user's first argument, and so on")
	}
	if slices.ContainsFunc(r.Arguments, func(name string) bool { return strings.Contains(r.Text, "$"+name) }) {
		meanings = append(meanings, "`$"+strings.Join(r.Arguments, "`, `$")+"` stand for the user's arguments, in that order")
	}
	if len(meanings) == 0 {
		return
	}
	line := strings.Join(meanings, "; ")
	if r.ArgumentHint != "" {
		line += " (" + strings.Join(strings.Fields(r.ArgumentHint), " ") + ")"
	}
	r.note(line + ".")
}

// firstPositional returns the placeholder for the first argument, if the text
// uses any. Claude Code counts from $0, but text that never mentions $0 was
// written when it counted from $1.
func (r *rewriter) firstPositional() string {
	if strings.Contains(r.Text, "$ARGUMENTS[") {
		return "$ARGUMENTS[0]"
	}
	if r.ArgumentHint == "" && r.Role != Command {
		return ""
	}
	first := ""
	for dollar := range r.find("$") {
		digit, next := r.at(dollar+1), r.at(dollar+2)
		money := isWord(next) || oneOf(next, ".,-") && isDigit(r.at(dollar+3))
		if digit != '0' && digit != '1' || money || r.at(dollar-1) == '\\' || r.ArgumentHint == "" && r.doc.At(dollar).Block() {
			continue
		}
		if first = r.Text[dollar : dollar+2]; digit == '0' {
			break
		}
	}
	return first
}

// RunsShell reports whether a skill's body has Claude Code run a command.
func RunsShell(body string) bool {
	r := newRewriter(Input{Text: body, Role: Skill})
	r.shellOutput()
	return len(r.result.Edits) > 0
}
