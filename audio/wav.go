package audio

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"time"
)

const (
	formatPCM        = 1
	formatFloat      = 3
	formatExtensible = 0xFFFE

	minRate, maxRate = 4000, 384000
	maxChannels      = 32
	maxHeaderBytes   = 1 << 20
	// A recorder writing to a pipe cannot go back to fill in the length, and leaves 0 or about 2 GiB and up.
	unknownLength = 0x7FFF0000
)

type wavFormat struct {
	Encoding, Channels uint16
	Rate, ByteRate     uint32
	FrameBytes, Bits   uint16
}

// ReadWAV decodes an integer or floating-point WAV file, of any rate and channel count, to mono at Rate.
// It refuses audio longer than limit without reading it all.
func ReadWAV(r io.Reader, limit time.Duration) ([]float32, error) {
	buffered := bufio.NewReader(r)
	format, size, err := readHeader(buffered)
	if err != nil {
		return nil, err
	}
	limitBytes := int64(limit.Seconds()*float64(format.Rate)) * int64(format.FrameBytes)
	streamed := size == 0 || size >= unknownLength
	if streamed {
		size = limitBytes + 1
	}
	data, err := io.ReadAll(io.LimitReader(buffered, min(size, limitBytes+1)))
	switch {
	case err != nil:
		return nil, err
	case int64(len(data)) > limitBytes:
		return nil, fmt.Errorf("the audio is too long: the limit is %v", limit)
	case !streamed && int64(len(data)) < size:
		return nil, fmt.Errorf("the WAV file is truncated: it holds %d of %d bytes of audio", len(data), size)
	case len(data) < int(format.FrameBytes):
		return nil, errors.New("the WAV file is empty: it holds no samples")
	}
	mono, err := format.mixDown(data)
	if err != nil {
		return nil, err
	}
	return Resample(mono, int(format.Rate), Rate), nil
}

// readHeader reads up to the first sample, and returns the announced size of the audio.
func readHeader(r io.Reader) (format wavFormat, size int64, err error) {
	var riff [12]byte
	switch n, err := io.ReadFull(r, riff[:]); {
	case errors.Is(err, io.EOF):
		return format, 0, errors.New("the file is empty")
	case err != nil && !errors.Is(err, io.ErrUnexpectedEOF):
		return format, 0, err
	case n < len(riff) || string(riff[:4]) != "RIFF" || string(riff[8:]) != "WAVE":
		return format, 0, errors.New("not a WAV file: it has no RIFF/WAVE header")
	}
	truncated := errors.New("the WAV file is truncated: it ends before its audio")
	for budget := int64(maxHeaderBytes); ; {
		var chunk [8]byte
		if _, err := io.ReadFull(r, chunk[:]); err != nil {
			return format, 0, truncated
		}
		name, size := string(chunk[:4]), int64(binary.LittleEndian.Uint32(chunk[4:]))
		if name == "data" {
			return format, size, format.check()
		}
		if budget -= size + int64(len(chunk)); budget < 0 {
			return format, 0, fmt.Errorf("the WAV file has over %d bytes before its audio", maxHeaderBytes)
		}
		body := make([]byte, size+size%2)
		if _, err := io.ReadFull(r, body); err != nil {
			return format, 0, truncated
		}
		if name == "fmt " {
			_, _ = binary.Decode(body, binary.LittleEndian, &format) // check refuses a short one
			if format.Encoding == formatExtensible && len(body) >= 26 {
				format.Encoding = binary.LittleEndian.Uint16(body[24:])
			}
		}
	}
}

func (f wavFormat) check() error {
	integer := f.Encoding == formatPCM && f.Bits%8 == 0 && f.Bits >= 8 && f.Bits <= 32
	float := f.Encoding == formatFloat && (f.Bits == 32 || f.Bits == 64)
	switch {
	case f == wavFormat{}:
		return errors.New("the WAV file has no format chunk")
	case !integer && !float:
		return fmt.Errorf("WAV encoding %d with %d bits is not supported; save it as PCM", f.Encoding, f.Bits)
	case f.Rate < minRate || f.Rate > maxRate:
		return fmt.Errorf("the sample rate, %d Hz, is outside %d to %d", f.Rate, minRate, maxRate)
	case f.Channels == 0 || f.Channels > maxChannels:
		return fmt.Errorf("the channel count, %d, is outside 1 to %d", f.Channels, maxChannels)
	case f.FrameBytes != f.Channels*f.Bits/8:
		return errors.New("the WAV file's frame size does not fit its channels and bits")
	}
	return nil
}

func (f wavFormat) mixDown(data []byte) ([]float32, error) {
	width := int(f.Bits / 8)
	mono := make([]float32, len(data)/int(f.FrameBytes))
	for i := range mono {
		var sum float64
		for range f.Channels {
			sum += f.sample(data[:width])
			data = data[width:]
		}
		if math.IsNaN(sum) || math.IsInf(sum, 0) {
			return nil, fmt.Errorf("sample %d of the WAV file is not a number", i)
		}
		mono[i] = float32(max(-1, min(1, sum/float64(f.Channels))))
	}
	return mono, nil
}

func (f wavFormat) sample(raw []byte) float64 {
	switch {
	case f.Encoding == formatFloat && f.Bits == 32:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(raw)))
	case f.Encoding == formatFloat:
		return math.Float64frombits(binary.LittleEndian.Uint64(raw))
	case f.Bits == 8:
		return (float64(raw[0]) - 128) / 128
	}
	var word [4]byte
	copy(word[4-len(raw):], raw)
	return float64(int32(binary.LittleEndian.Uint32(word[:]))) / (1 << 31)
}

// EncodeWAV returns mono samples as a 16-bit WAV file.
func EncodeWAV(samples []float32, rateHz int) []byte {
	le := binary.LittleEndian
	out := le.AppendUint32([]byte("RIFF"), uint32(36+2*len(samples)))
	out = le.AppendUint32(append(out, "WAVEfmt "...), 16)
	out, _ = binary.Append(out, le, wavFormat{formatPCM, 1, uint32(rateHz), uint32(2 * rateHz), 2, 16})
	out = le.AppendUint32(append(out, "data"...), uint32(2*len(samples)))
	for _, sample := range samples {
		out = le.AppendUint16(out, uint16(int16(max(-32768, min(32767, math.Round(float64(sample)*32768))))))
	}
	return out
}

// ReadWAVFile is ReadWAV for a file, whose path is in any error.
func ReadWAVFile(path string, limit time.Duration) ([]float32, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	samples, err := ReadWAV(file, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return samples, nil
}
