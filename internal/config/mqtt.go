package config

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"voiced/internal/fleet/mixed"
	"voiced/internal/link"
	"voiced/internal/textfile"
)

const maxSecretBytes = 1 << 20

// MQTT says how to reach a broker. One that is listed under brokers may speak STOMP.
type MQTT struct {
	URL          string `yaml:"url"`
	ClientID     string `yaml:"client_id"`
	Username     string `yaml:"username"`
	Password     string `yaml:"password"`
	PasswordFile string `yaml:"password_file"`
	CAFile       string `yaml:"ca_file"`
	CertFile     string `yaml:"cert_file"`
	KeyFile      string `yaml:"key_file"`
}

func (m *MQTT) files() []*string {
	return []*string{&m.PasswordFile, &m.CAFile, &m.CertFile, &m.KeyFile}
}

func readSecret(path string) (string, error) {
	secret, err := textfile.Read(path, maxSecretBytes)
	return strings.TrimRight(string(secret), "\n"), err
}

// Broker reads the files that the settings name.
func (m MQTT) Broker() (link.Broker, error) {
	var problems []error
	b := m.broker(func(key string, err error) { problems = append(problems, fmt.Errorf("mqtt.%s: %w", key, err)) })
	return b, errors.Join(problems...)
}

// VehicleBrokers gives the usual broker under the empty name, and the others under theirs.
func (c *Config) VehicleBrokers() (mixed.Brokers, error) {
	var problems []error
	brokers := c.vehicleBrokers(func(key string, err error) { problems = append(problems, fmt.Errorf("%s: %w", key, err)) })
	return brokers, errors.Join(problems...)
}

func (c *Config) vehicleBrokers(problem func(key string, err error)) mixed.Brokers {
	brokers := mixed.Brokers{"": c.MQTT.broker(func(key string, err error) { problem("mqtt."+key, err) })}
	for _, name := range slices.Sorted(maps.Keys(c.Brokers)) {
		if name == "" {
			problem("brokers", errors.New("a broker needs a name"))
			continue
		}
		brokers[name] = c.Brokers[name].anyBroker(func(key string, err error) { problem("brokers."+name+"."+key, err) })
	}
	return brokers
}

func (m MQTT) broker(problem func(key string, err error)) link.Broker {
	b := m.anyBroker(problem)
	if b.STOMP {
		problem("url", errors.New("list a STOMP broker under brokers, and name it in each of its vehicles"))
	}
	return b
}

func (m MQTT) anyBroker(problem func(key string, err error)) link.Broker {
	b, err := link.ParseBroker(m.URL)
	if err != nil {
		problem("url", err)
		return b
	}
	b.ClientID, b.Username, b.Password = m.ClientID, cmp.Or(m.Username, b.Username), cmp.Or(m.Password, b.Password)
	if m.PasswordFile != "" {
		if b.Password, err = readSecret(m.PasswordFile); err != nil {
			problem("password_file", err)
		}
	}
	if b.Password != "" && b.Username == "" {
		problem("username", errors.New("a password needs a username"))
	}
	if b.TLS == nil {
		if m.CAFile+m.CertFile+m.KeyFile != "" {
			problem("url", errors.New("certificates are given, so the address must begin with tls:// or stomps://"))
		}
		return b
	}
	if m.CAFile != "" {
		b.TLS.RootCAs = x509.NewCertPool()
		if pem, err := textfile.Read(m.CAFile, maxSecretBytes); err != nil {
			problem("ca_file", err)
		} else if !b.TLS.RootCAs.AppendCertsFromPEM(pem) {
			problem("ca_file", fmt.Errorf("%s holds no PEM certificate", m.CAFile))
		}
	}
	if m.CertFile+m.KeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(m.CertFile, m.KeyFile)
		if b.TLS.Certificates = []tls.Certificate{certificate}; err != nil {
			problem("cert_file", fmt.Errorf("with key_file: %w", err))
		}
	}
	return b
}
