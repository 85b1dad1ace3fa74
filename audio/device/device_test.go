package device

import "testing"

func TestChooseByName(t *testing.T) {
	names := []string{"USB Audio", "USB Audio Pro", "Built-in Microphone"}
	for wanted, want := range map[string]int{"USB Audio": 0, "pro": 1, "built-in": 2, "usb": -1, "Bluetooth": -1} {
		got, err := choose(names, wanted)
		if err != nil {
			got = -1
		}
		if got != want {
			t.Errorf("%q: got %d (%v), want %d", wanted, got, err, want)
		}
	}
}
