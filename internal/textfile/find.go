package textfile

import (
	"iter"
	"strings"
)

// Find yields the offset of each occurrence of a literal.
//
// [strings.Index] stops at every copy of the first byte, so the search starts
// from the literal's rarest one instead.
func Find(text, literal string) iter.Seq[int] {
	return func(yield func(int) bool) {
		rare := rarest(literal)
		for from := 0; from+len(literal) <= len(text); {
			i := strings.Index(text[from+rare:], literal[rare:])
			switch {
			case i < 0:
				return
			case !strings.HasPrefix(text[from+i:], literal[:rare]):
				from += i + 1
			case yield(from + i):
				from += i + len(literal)
			default:
				return
			}
		}
	}
}

// Contains is [strings.Contains] for long texts.
func Contains(text, literal string) bool {
	for range Find(text, literal) {
		return true
	}
	return false
}

// rarest returns the place of the byte that prompts and scripts hold least often.
func rarest(literal string) int {
	const commonFirst = " etainsor\ncldpum-hgf*y.:`v,b\"#wk)(S/C_AxT"
	place, best := 0, -1
	for i := range len(literal) {
		rank := strings.IndexByte(commonFirst, literal[i])
		if rank < 0 {
			return i
		}
		if rank > best {
			place, best = i, rank
		}
	}
	return place
}
