// Package device captures and plays sound through malgo.
package device

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gen2brain/malgo"
)

// Default names the system's default device.
const Default = "default"

const (
	// A lost PulseAudio device gives no sign but silence from its callback, and then hangs when closed.
	silentLimit = 2 * time.Second
	closeLimit  = time.Second
	openLimit   = 5 * time.Second
	sampleBytes = 4
)

// stream is a running device that gives or takes mono float32. miniaudio converts from the device's own format.
type stream struct {
	context *malgo.AllocatedContext
	device  *malgo.Device
}

// openStream gives up on a sound server that does not answer.
func openStream(kind malgo.DeviceType, name string, rateHz, periodSamples int, exchange malgo.DataProc) (*stream, error) {
	type result struct {
		stream *stream
		err    error
	}
	opened, abandoned := make(chan result), make(chan struct{})
	go func() {
		s, err := start(kind, name, rateHz, periodSamples, exchange)
		select {
		case opened <- result{s, err}:
		case <-abandoned:
			if err == nil {
				s.close()
			}
		}
	}()
	select {
	case r := <-opened:
		return r.stream, r.err
	case <-time.After(openLimit):
		close(abandoned)
		return nil, errors.New("the sound system does not answer")
	}
}

func openContext() (*malgo.AllocatedContext, error) {
	silenceALSA()
	// Left to choose, malgo falls back to a null device that records silence without complaint.
	context, err := malgo.InitContext([]malgo.Backend{malgo.BackendPulseaudio, malgo.BackendAlsa}, malgo.ContextConfig{}, nil)
	if err != nil {
		return nil, fmt.Errorf("neither PulseAudio nor ALSA is available: %w", err)
	}
	return context, nil
}

func start(kind malgo.DeviceType, name string, rateHz, periodSamples int, exchange malgo.DataProc) (_ *stream, err error) {
	s := &stream{}
	if s.context, err = openContext(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	config := malgo.DefaultDeviceConfig(kind)
	config.SampleRate, config.PeriodSizeInFrames, config.Alsa.NoMMap = uint32(rateHz), uint32(periodSamples), 1
	side := malgo.SubConfig{Format: malgo.FormatF32, Channels: 1}
	if side.DeviceID, err = s.find(kind, name); err != nil {
		return nil, err
	}
	defer freeID(side.DeviceID)
	config.Capture, config.Playback = side, side
	if s.device, err = malgo.InitDevice(s.context.Context, config, malgo.DeviceCallbacks{Data: exchange}); err != nil {
		return nil, fmt.Errorf("open %q: %w", name, err)
	}
	return s, s.device.Start()
}

func (s *stream) close() {
	closed := make(chan struct{})
	go func() {
		if s.device != nil {
			s.device.Uninit()
		}
		_ = s.context.Uninit()
		s.context.Free()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(closeLimit):
	}
}

// choose picks the device with that name, or the only one whose name holds it. Card numbers change between boots; names do not.
func choose(names []string, wanted string) (int, error) {
	var partial []int
	for i, name := range names {
		if name == wanted {
			return i, nil
		}
		if strings.Contains(strings.ToLower(name), strings.ToLower(wanted)) {
			partial = append(partial, i)
		}
	}
	switch len(partial) {
	case 0:
		return 0, fmt.Errorf("no device is named %q; there are %q", wanted, names)
	case 1:
		return partial[0], nil
	}
	return 0, fmt.Errorf("%q fits more than one of the devices %q", wanted, names)
}
