package dji

import (
	"voiced/internal/fleet/drive"
	"voiced/internal/intent"
)

// workCamera uses services on a dock, and the same methods as DRC messages on an RC.
func (d *driver) workCamera(e *drive.Errand) error {
	const photoMode, videoMode = 0, 1
	c := d.aircraft.camera.Ever()
	if c == nil || d.aircraft.mode.Within(osdLife) == nil {
		return drive.Refusal("相机没有开机")
	}
	do := func(method string, data object) error {
		if data["payload_index"] = c.PayloadIndex; d.isDock() {
			return d.askService(e, method, data, nil)
		}
		return ask(e, func() (*call, error) { return d.sendDRC("drc_"+method, data) }, nil)
	}
	var err error
	if d.isDock() {
		err = do("payload_authority_grab", object{})
	} else {
		err = d.enterDRC(e)
	}
	if err != nil {
		return err
	}
	method, mode := "camera_photo_take", photoMode
	switch e.Action {
	case intent.RecordStart:
		method, mode = "camera_recording_start", videoMode
	case intent.RecordStop:
		method = "camera_recording_stop"
	default:
	}
	// The camera's mode is reported late or not at all, so it is always set, unless that would end a recording.
	recording := d.recording.Value
	if d.aircraft.camera.At.After(d.recording.At.Add(osdInterval)) {
		recording = c.RecordingState != 0
	}
	if !recording && e.Action != intent.RecordStop {
		if err := do("camera_mode_switch", object{"camera_mode": mode}); err != nil {
			return err
		}
	}
	if err = do(method, object{}); err == nil && e.Action != intent.Photo {
		d.recording.Take(new(e.Action == intent.RecordStart))
	}
	return err
}
