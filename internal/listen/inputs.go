package listen

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/holoplot/go-evdev"
)

// InputDevice is an evdev device that has keys.
type InputDevice struct {
	// Path is the one that outlasts replugging, if there is one.
	Path, Name string
}

// InputDevices lists them from sysfs, which needs no permission.
func InputDevices() (devices []InputDevice) {
	lasting := map[string]string{}
	for _, folder := range []string{"by-path", "by-id"} {
		links, _ := filepath.Glob(filepath.Join("/dev/input", folder, "*"))
		for _, link := range links {
			if target, err := filepath.EvalSymlinks(link); err == nil {
				lasting[target] = link
			}
		}
	}
	events, _ := filepath.Glob("/sys/class/input/event*")
	for _, event := range events {
		name, _ := os.ReadFile(filepath.Join(event, "device", "name"))
		keys, _ := os.ReadFile(filepath.Join(event, "device", "capabilities", "key"))
		if path := filepath.Join("/dev/input", filepath.Base(event)); strings.Trim(string(keys), "0 \n") != "" {
			devices = append(devices, InputDevice{cmp.Or(lasting[path], path), strings.TrimSpace(string(name))})
		}
	}
	return devices
}

// AwaitPress returns the first key to go down on any of the devices, with the name that KeyCode takes.
func AwaitPress(ctx context.Context, paths []string) (path, key string, err error) {
	ctx, found := context.WithCancel(ctx)
	defer found()
	var reading sync.WaitGroup
	var first sync.Once
	failures := make([]error, len(paths))
	for i, each := range paths {
		reading.Go(func() {
			failures[i] = readKeys(ctx, each, func() {}, func(code uint16, down bool) {
				if down {
					first.Do(func() { path, key = each, cmp.Or(evdev.KEYToString[evdev.EvCode(code)], strconv.Itoa(int(code))) })
					found()
				}
			})
		})
	}
	if reading.Wait(); path != "" {
		return path, key, nil
	}
	return "", "", cmp.Or(ctx.Err(), cmp.Or(failures...), os.ErrNotExist)
}
