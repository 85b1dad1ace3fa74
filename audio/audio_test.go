package audio

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

func tone(hz float64, rate int) []float32 {
	samples := make([]float32, rate/2)
	for i := range samples {
		samples[i] = float32(0.5 * math.Sin(2*math.Pi*hz*float64(i)/float64(rate)))
	}
	return samples
}

// worstError ignores the ends, where the filter runs off the clip.
func worstError(got, want []float32) (worst float64) {
	if len(got) != len(want) {
		return math.Inf(1)
	}
	for i := 200; i < len(got)-200; i++ {
		worst = max(worst, math.Abs(float64(got[i]-want[i])))
	}
	return worst
}

func TestResampleKeepsSpeechAndRemovesWhatWouldAlias(t *testing.T) {
	for _, rate := range []int{8000, 22050, 44100, 48000} {
		if worst := worstError(Resample(tone(1000, rate), rate, Rate), tone(1000, Rate)); worst > 1e-3 {
			t.Errorf("from %d Hz: off by %g", rate, worst)
		}
	}
	if worst := worstError(Resample(tone(10000, 48000), 48000, Rate), make([]float32, Rate/2)); worst > 1e-3 {
		t.Errorf("10 kHz came through at %g", worst)
	}
}

func chunk(name string, size uint32, body []byte) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte(name), size), body...)
}

func wavFile(encoding, channels, bits uint16, rate uint32, extensible bool) []byte {
	var data []byte
	for _, sample := range tone(440, int(rate)) {
		var raw []byte
		switch {
		case encoding == formatFloat && bits == 32:
			raw = binary.LittleEndian.AppendUint32(nil, math.Float32bits(sample))
		case encoding == formatFloat:
			raw = binary.LittleEndian.AppendUint64(nil, math.Float64bits(float64(sample)))
		case bits == 8:
			raw = []byte{byte(128 + sample*128)}
		default:
			raw = binary.LittleEndian.AppendUint32(nil, uint32(int32(float64(sample)*(1<<31))))[4-bits/8:]
		}
		data = append(data, bytes.Repeat(raw, int(channels))...)
	}
	format, _ := binary.Append(nil, binary.LittleEndian, wavFormat{encoding, channels, rate, 0, channels * bits / 8, bits})
	if extensible {
		format = slices.Concat([]byte{0xFE, 0xFF}, format[2:], make([]byte, 8), format[:2], make([]byte, 14))
	}
	return chunk("RIFF", 0, slices.Concat([]byte("WAVE"), chunk("fmt ", uint32(len(format)), format),
		chunk("LIST", 3, []byte("odd\x00")), chunk("data", uint32(len(data)), data), chunk("id3 ", 4, []byte("tags"))))
}

func TestReadWAVAsRecordersSaveIt(t *testing.T) {
	streamed := EncodeWAV(tone(440, Rate), Rate)
	copy(streamed[40:], "\xff\xff\xff\xff")
	for name, file := range map[string][]byte{
		"own": EncodeWAV(tone(440, Rate), Rate), "streamed": streamed,
		"8-bit": wavFile(formatPCM, 1, 8, 8000, false), "stereo": wavFile(formatPCM, 2, 16, 44100, false),
		"24-bit extensible": wavFile(formatPCM, 6, 24, 48000, true), "32-bit": wavFile(formatPCM, 1, 32, Rate, false),
		"float": wavFile(formatFloat, 2, 32, 48000, true), "double": wavFile(formatFloat, 1, 64, Rate, false),
	} {
		got, err := ReadWAV(bytes.NewReader(file), time.Second)
		if worst := worstError(got, tone(440, Rate)); err != nil || worst > 0.02 {
			t.Errorf("%s: off by %g, error %v", name, worst, err)
		}
	}
}

func TestReadWAVNamesWhatIsWrong(t *testing.T) {
	good, notANumber := EncodeWAV(tone(440, Rate), Rate), wavFile(formatFloat, 1, 32, Rate, false)
	copy(notANumber[96:], "\xff\xff\xff\xff")
	for _, c := range []struct {
		file []byte
		want string
	}{
		{nil, "empty"}, {EncodeWAV(nil, Rate), "no samples"}, {[]byte("ID3 this is an MP3 file"), "not a WAV"},
		{good[:30], "truncated"}, {good[:1000], "truncated"}, {EncodeWAV(make([]float32, Rate+1), Rate), "too long"},
		{wavFile(2, 1, 16, Rate, false), "not supported"}, {wavFile(formatPCM, 0, 16, Rate, false), "channel count"},
		{EncodeWAV(make([]float32, 4), 10), "sample rate"}, {notANumber, "not a number"},
		{slices.Concat(good[:12], good[36:]), "no format"}, {slices.Concat(good[:12], chunk("junk", 1<<30, nil)), "before its audio"},
	} {
		if _, err := ReadWAV(bytes.NewReader(c.file), time.Second); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzReadWAV(f *testing.F) {
	f.Add(wavFile(formatFloat, 2, 32, 8000, true)[:300])
	f.Add(EncodeWAV(make([]float32, 20), 44100))
	f.Fuzz(func(t *testing.T, file []byte) {
		if samples, _ := ReadWAV(bytes.NewReader(file), time.Second); len(samples) > Rate {
			t.Errorf("%d samples passed the limit", len(samples))
		}
	})
}
