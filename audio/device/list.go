package device

import "github.com/gen2brain/malgo"

// Names lists the microphones and the speakers, as Capture and NewPlayer know them.
func Names() (inputs, outputs []string, err error) {
	s := &stream{}
	if s.context, err = openContext(); err != nil {
		return nil, nil, err
	}
	defer s.close()
	for kind, names := range map[malgo.DeviceType]*[]string{malgo.Capture: &inputs, malgo.Playback: &outputs} {
		devices, err := s.context.Devices(kind)
		if err != nil {
			return nil, nil, err
		}
		for i := range devices {
			*names = append(*names, devices[i].Name())
		}
	}
	return inputs, outputs, nil
}
