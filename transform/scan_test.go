package transform

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/kiroify/kiroify/internal/property"
)

func TestNextCapitalMissesNoWord(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOfN(rapid.SampledFrom([]byte("@AZ[`az{ \x00\x7f\xc1\xe1\xff")), 0, 200).Draw(t, "text"))
		r, want := newRewriter(Input{Text: text}), len(text)
		for from := len(text) - 2; from >= 0; from-- {
			if (text[from] == 'A' || text[from] == 'Z') && (text[from+1] == 'a' || text[from+1] == 'z') {
				want = from
			}
			if got := r.nextCapital(from); got != want {
				t.Fatalf("from %d: %d, want %d", from, got, want)
			}
		}
	})
}
