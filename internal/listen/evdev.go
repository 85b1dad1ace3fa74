package listen

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/holoplot/go-evdev"
)

// AnyKey is the name of the code that every key of a device has.
const AnyKey = "any"

// KeyCode reads a key's name, such as KEY_F13 or BTN_0, or its number. AnyKey gives zero.
func KeyCode(name string) (uint16, error) {
	if code, ok := evdev.KEYFromString[strings.ToUpper(name)]; ok || name == AnyKey {
		return uint16(code), nil
	}
	if number, err := strconv.ParseUint(name, 10, 16); err == nil && number > 0 && number <= uint64(evdev.KEY_MAX) {
		return uint16(number), nil
	}
	return 0, fmt.Errorf("%q is not %s, a key such as KEY_F13, or a key's number", name, AnyKey)
}

// ReadKey follows one key of an evdev device, until ctx ends or the device goes. It calls opened once it has the device.
func ReadKey(ctx context.Context, path string, code uint16, opened func(), change func(down bool)) error {
	return readKeys(ctx, path, opened, func(pressed uint16, down bool) {
		if code == 0 || pressed == code {
			change(down)
		}
	})
}

func readKeys(ctx context.Context, path string, opened func(), change func(code uint16, down bool)) error {
	// The library's Open needs ioctls that a named pipe lacks, and a pipe is how other programs can work the key.
	// Opening a pipe for writing too keeps it from ending whenever a writer closes it.
	mode := os.O_RDONLY
	if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		mode = os.O_RDWR
	} else if err == nil && info.Mode()&os.ModeCharDevice == 0 {
		return fmt.Errorf("%s is not an input device or a named pipe", path)
	}
	device, err := os.OpenFile(path, mode|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer func() { _ = device.Close() }()
	defer context.AfterFunc(ctx, func() { _ = device.Close() })()
	opened()
	for {
		var event evdev.InputEvent
		if err := binary.Read(device, binary.NativeEndian, &event); err != nil {
			return err
		}
		const repeat = 2
		if event.Type == evdev.EV_KEY && event.Value != repeat {
			change(uint16(event.Code), event.Value != 0)
		}
	}
}
