package mavlink

import (
	"bufio"
	"bytes"
	"slices"
	"sync"

	"github.com/bluenviron/gomavlib/v3/pkg/dialect"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
	"github.com/bluenviron/gomavlib/v3/pkg/streamwriter"
)

// gomavlib's Node is not used: it queues writes, drops them silently when full, and reads one frame of each datagram.

const (
	longestFrame = 280
	maxPeers     = 64
)

var spoken = sync.OnceValue(func() *dialect.ReadWriter {
	rw := &dialect.ReadWriter{Dialect: &dialect.Dialect{Version: 3, Messages: []message.Message{
		&common.MessageHeartbeat{}, &common.MessageSysStatus{}, &common.MessagePing{}, &common.MessageGpsRawInt{},
		&common.MessageGlobalPositionInt{}, &common.MessageCommandInt{}, &common.MessageCommandLong{}, &common.MessageCommandAck{},
		&common.MessageHomePosition{}, &common.MessageExtendedSysState{}, &common.MessageStatustext{},
	}}}
	if err := rw.Initialize(); err != nil {
		panic(err) // the list is fixed
	}
	return rw
})

// splitter finds one system's frames in bytes that bridges may have cut or joined anywhere.
type splitter struct {
	system byte
	// unfinished has the start of a frame from each peer.
	unfinished map[string][]byte
}

func (s *splitter) frames(peer string, more []byte) (frames []frame.Frame) {
	data := slices.Concat(s.unfinished[peer], more)
	for len(data) > 0 {
		length, system := header(data)
		if length > len(data) {
			break
		}
		if length > 0 && system == s.system {
			reader := frame.Reader{BufByteReader: bufio.NewReaderSize(bytes.NewReader(data[:length]), longestFrame), DialectRW: spoken()}
			if f, err := reader.Read(); err == nil {
				frames = append(frames, f)
			} else {
				length = 0 // a true frame may begin inside this false one
			}
		}
		data = data[max(length, 1):]
	}
	if s.unfinished == nil || len(s.unfinished) >= maxPeers {
		s.unfinished = map[string][]byte{}
	}
	if delete(s.unfinished, peer); len(data) > 0 {
		s.unfinished[peer] = slices.Clone(data)
	}
	return frames
}

// header gives the length of the frame that data begins with, or zero if it begins with none.
func header(data []byte) (length int, system byte) {
	const signed, signatureBytes = 1, 13
	switch {
	case data[0] != frame.V1MagicByte && data[0] != frame.V2MagicByte:
		return 0, 0
	case len(data) < 6:
		return longestFrame, 0
	case data[0] == frame.V1MagicByte:
		return 8 + int(data[1]), data[3]
	case data[2] > signed:
		return 0, 0
	}
	return 12 + int(data[1]) + signatureBytes*int(data[2]), data[5]
}

// encoder numbers the frames that it makes.
type encoder struct {
	streamwriter.Writer
	out bytes.Buffer
}

func newEncoder(system byte) (*encoder, error) {
	e := &encoder{Writer: streamwriter.Writer{Version: streamwriter.V2, SystemID: system, ComponentID: byte(common.MAV_COMP_ID_MISSIONPLANNER)}}
	e.FrameWriter = &frame.Writer{ByteWriter: &e.out, DialectRW: spoken()}
	if err := e.FrameWriter.Initialize(); err != nil {
		return nil, err
	}
	return e, e.Initialize()
}

func (e *encoder) encode(m message.Message) ([]byte, error) {
	e.out.Reset()
	err := e.Write(m)
	return bytes.Clone(e.out.Bytes()), err
}
