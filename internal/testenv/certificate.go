package testenv

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"testing"
	"time"
)

// Certificate writes a self-signed one for 127.0.0.1, and returns its path and its key's.
func Certificate(t testing.TB, dir string) (certificatePath, keyPath string) {
	key := Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	save := func(name, kind string, der []byte) string {
		return WriteFile(t, dir, name, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	return save("certificate.pem", "CERTIFICATE", Must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t)),
		save("key.pem", "PRIVATE KEY", Must(x509.MarshalPKCS8PrivateKey(key))(t))
}
