package device

// #include <stdlib.h>
import "C"

import (
	"errors"
	"unsafe"

	"github.com/gen2brain/malgo"
)

// find returns a device's id in C memory, or nil for the default device.
func (s *stream) find(kind malgo.DeviceType, name string) (unsafe.Pointer, error) {
	devices, err := s.context.Devices(kind)
	switch {
	case err != nil:
		return nil, err
	case len(devices) == 0:
		return nil, errors.New("there is no sound device")
	case name == Default:
		return nil, nil
	}
	names := make([]string, len(devices))
	for i := range devices {
		names[i] = devices[i].Name()
	}
	i, err := choose(names, name)
	if err != nil {
		return nil, err
	}
	return devices[i].ID.Pointer(), nil
}

// freeID exists because malgo allocates an id and never frees it.
func freeID(id unsafe.Pointer) { C.free(id) }
