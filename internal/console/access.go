package console

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"voiced/internal/atomicfile"
	"voiced/internal/textfile"
)

const (
	secretFile       = "console.secret"
	leastSecretChars = 16
	cookieSeconds    = 30 * 24 * 60 * 60
)

// loadSecret makes one if there is none.
func loadSecret(dataDir string) (string, error) {
	path := filepath.Join(dataDir, secretFile)
	text, err := textfile.Read(path, 1024)
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte(strings.ToLower(rand.Text()) + "\n")
		err = atomicfile.WritePrivate(path, text)
	}
	secret := strings.TrimSpace(string(text))
	if err == nil && len(secret) < leastSecretChars {
		err = fmt.Errorf("%s has under %d characters; delete it to have a new one made", path, leastSecretChars)
	}
	return secret, err
}

// guard lets through only requests that have the secret, and that no other site's page has made.
func (c *Console) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
			"X-Frame-Options":         "DENY", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		switch {
		case r.URL.Path == "/healthz":
			c.serveHealth(w)
		case !c.knowsHost(r):
			http.Error(w, "不认识这个主机名。请用 IP 地址，或把它加入 console.hosts。", http.StatusForbidden)
		case isForeign(r):
			http.Error(w, "不接受其他网站的请求。", http.StatusForbidden)
		case !c.admits(w, r):
			page, _ := assets.ReadFile("page/login.html")
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("WWW-Authenticate", `Bearer realm="voiced"`)
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = w.Write(page)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// knowsHost stops a foreign name that has been pointed at the box.
func (c *Console) knowsHost(r *http.Request) bool {
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	if ip, err := netip.ParseAddr(host); err == nil {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		if ip.IsLoopback() || local != nil && local.AddrPort().Addr().Unmap().WithZone("") == ip {
			return true
		}
	}
	own, _ := os.Hostname()
	return host != "" && slices.ContainsFunc(append([]string{"localhost", own, own + ".local"}, c.Hosts...), func(known string) bool { return strings.EqualFold(known, host) })
}

func isForeign(r *http.Request) bool {
	if r.Header.Get("Origin") == "" {
		return false
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err != nil || !strings.EqualFold(origin.Host, r.Host) || r.TLS != nil && origin.Scheme != "https"
}

// admits gives a browser that brings the secret in its address a cookie in its place.
func (c *Console) admits(w http.ResponseWriter, r *http.Request) bool {
	// Cookies ignore ports, so two boxes reached through one host need different names.
	name, value := fmt.Sprintf("voiced-%.4x", sha256.Sum256([]byte("name"+c.secret))), fmt.Sprintf("%x", sha256.Sum256([]byte("value"+c.secret)))
	same := func(given, wanted string) bool { return subtle.ConstantTimeCompare([]byte(given), []byte(wanted)) == 1 }
	if same(strings.TrimSpace(r.URL.Query().Get("token")), c.secret) {
		http.SetCookie(w, &http.Cookie{Name: name, Value: value, Path: "/", MaxAge: cookieSeconds, HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteLaxMode})
		return true
	}
	cookie, err := r.Cookie(name)
	return err == nil && same(cookie.Value, value) || same(r.Header.Get("Authorization"), "Bearer "+c.secret)
}
