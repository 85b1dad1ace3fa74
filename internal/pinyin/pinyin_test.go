package pinyin

import (
	"testing"

	library "github.com/mozillazg/go-pinyin"
)

func TestReadingsAgreeWithTheLibrarysOwnConversion(t *testing.T) {
	for char := '一'; char <= '龥'; char++ {
		want := library.SinglePinyin(char, library.Args{Style: library.Tone3})
		if got := Of(char); polyphones[char] == "" && len(want) > 0 && (len(got) != 1 || got[0] != Parse(want[0])) {
			t.Errorf("%c is %v, want %v", char, got, want)
		}
	}
	if got := Of('a'); got != nil {
		t.Errorf("a is %v", got)
	}
}
