package site

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
)

// The schemes of a MAVLink endpoint.
const (
	UDP    = "udp" // voiced listens
	UDPOut = "udpout"
	TCP    = "tcp"
	Serial = "serial"
	// OverMQTT is a whole endpoint: frames go on two of the broker's topics.
	OverMQTT = "mqtt"
)

// Endpoint is a socket or a serial port.
type Endpoint struct {
	Scheme string
	// Address is a host and port, or a device.
	Address string
	Baud    uint32
}

// ParseEndpoint reads an address such as udp://0.0.0.0:14550 or serial:///dev/ttyUSB0?baud=57600.
func ParseEndpoint(text string) (Endpoint, error) {
	u, err := url.Parse(text)
	switch {
	case err != nil:
	case u.Scheme == Serial && u.Host == "" && u.Path != "":
		query := u.Query()
		baud, err := strconv.ParseUint(cmp.Or(query.Get("baud"), "57600"), 10, 32)
		if query.Del("baud"); err == nil && baud > 0 && len(query) == 0 {
			return Endpoint{Serial, u.Path, uint32(baud)}, nil
		}
	case u.Scheme == UDP, (u.Scheme == UDPOut || u.Scheme == TCP) && u.Hostname() != "":
		if port, err := strconv.ParseUint(u.Port(), 10, 16); err == nil && port > 0 {
			return Endpoint{Scheme: u.Scheme, Address: u.Host}, nil
		}
	}
	return Endpoint{}, fmt.Errorf("%q is not udp://HOST:PORT, udpout://HOST:PORT, tcp://HOST:PORT, serial:///DEVICE?baud=RATE or mqtt", text)
}

// Line is the same for vehicles that share one connection.
func (c Connection) Line() string {
	if e, err := ParseEndpoint(c.Endpoint); err == nil {
		return fmt.Sprint(e)
	}
	return c.Broker
}
