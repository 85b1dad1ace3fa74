package config

import (
	"errors"
	"net"
	"net/netip"
	"strconv"

	"voiced/internal/strictyaml"
)

// checkServers covers what voiced itself listens on.
func (c *Config) checkServers(doc *strictyaml.Document) {
	checkAddress(doc, "console.listen", c.Console.Listen, "127.0.0.1:8750")
	if _, err := c.Console.TLS(); err != nil {
		doc.Problem("console.cert_file", "with key_file: %v", err)
	}
	host := checkAddress(doc, "serve_mqtt", c.ServeMQTT, "0.0.0.0:1883")
	ip, _ := netip.ParseAddr(host)
	if login, _ := c.MQTT.Broker(); c.ServeMQTT != "" && !ip.IsLoopback() && host != "localhost" && login.Password == "" {
		doc.Problem("serve_mqtt", "anyone on the network could move the vehicles; set mqtt.username and a password, which vehicles must then give too")
	}
}

func checkAddress(doc *strictyaml.Document, key, address, example string) (host string) {
	host, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); address != "" && errors.Join(err, portErr) != nil {
		doc.Problem(key, "%q is not an address such as %s", address, example)
	}
	return host
}
