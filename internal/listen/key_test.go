package listen

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

// told lists what the segmenter would be given.
func told(l *Listener) (changes string) {
	for synctest.Wait(); len(l.inbox) > 0; {
		in := <-l.inbox
		changes += map[bool]string{true: "gap "}[in.afterGap] + map[bool]string{true: "down ", false: "up "}[in.down]
	}
	return changes
}

func TestChatterIsOnePressAndNoTapIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := NewListener(nil, nil)
		key := l.NewKey()
		for _, settled := range []bool{true, false} {
			for i := range 9 {
				key.Set(settled == (i%2 == 0))
				time.Sleep(time.Millisecond)
			}
			time.Sleep(50 * time.Millisecond)
		}
		key.Set(true)
		key.Set(false) // within the bounce, and so it must follow later
		if time.Sleep(50 * time.Millisecond); told(l) != "down up down up " {
			t.Error("the chatter got through, or the key stayed down")
		}
	})
}

func TestTheKeyIsDownWhileAnyIsAndALostOneSpoilsTheUtterance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := NewListener(nil, nil)
		pin, page := l.NewKey(), l.NewKey()
		for _, step := range []func(){func() { pin.Set(true) }, func() { page.Set(true) }, func() { pin.Set(false) }, pin.Lose, page.Lose} {
			step()
			time.Sleep(time.Second)
		}
		if got := told(l); got != "down down down gap up " || l.Talking() {
			t.Errorf("got %q", got)
		}
	})
}

func TestAPinIsReleasedByItsLevelAndItsLossIsNoticed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		levels, unplugged, releases := []int{1, 0, 1, 0, 0, 0}, errors.New("no such device"), ""
		err := watchLevel(t.Context(), func() (int, error) {
			if len(levels) == 0 {
				return 0, unplugged
			}
			defer func() { levels = levels[1:] }()
			return levels[0], nil
		}, func(down bool) { releases += fmt.Sprint(down, " with ", len(levels), " to go") })
		if !errors.Is(err, unplugged) || releases != "false with 1 to go" {
			t.Errorf("got %v and %q", err, releases)
		}
	})
}
