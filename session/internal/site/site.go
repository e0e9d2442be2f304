// Package site finds the host that a browser would reach for an address, and matches hosts against patterns.
package site

import (
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// Address is a URL's scheme, and its host in canonical form. The host is empty for a URL that has none.
type Address struct{ Scheme, Host, Path string }

// Parse is as lenient as a browser's address bar, since any spelling that loads a site must count as that site.
func Parse(raw string) (Address, error) {
	raw = strings.NewReplacer("\t", "", "\n", "", "\r", "", `\`, "/").Replace(strings.TrimFunc(raw, func(r rune) bool { return r <= ' ' }))
	scheme, rest, found := strings.Cut(raw, ":")
	scheme = strings.ToLower(scheme)
	switch {
	case scheme == "blob" || scheme == "filesystem" || scheme == "view-source":
		inner, err := Parse(rest)
		if scheme == "view-source" {
			inner.Scheme = scheme
		}
		return inner, err
	case found && slices.Contains([]string{"http", "https", "ws", "wss", "ftp"}, scheme):
	case found && !strings.ContainsAny(scheme, "/@.[") && (strings.HasPrefix(rest, "/") || hostless(scheme)):
		return Address{Scheme: scheme}, nil
	default:
		scheme, rest = "https", raw
	}
	rest = strings.TrimLeft(rest, "/")
	end := strings.IndexAny(rest+"/", "/?#")
	authority := rest[strings.LastIndex(rest[:end], "@")+1 : end]
	if port := strings.LastIndex(authority, ":"); port > strings.LastIndex(authority, "]") {
		authority = authority[:port]
	}
	host, err := canonical(authority)
	return Address{scheme, host, rest[end:]}, err
}

func hostless(scheme string) bool {
	return strings.HasPrefix(scheme, "chrome") || slices.Contains([]string{
		"about", "data", "javascript", "file", "mailto", "devtools", "edge", "brave", "opera", "vivaldi",
	}, scheme)
}

func canonical(written string) (string, error) {
	if ip, err := netip.ParseAddr(strings.Trim(written, "[]")); err == nil {
		return ip.Unmap().String(), nil
	}
	host, err := url.PathUnescape(written)
	if err == nil {
		host, err = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	}
	host = strings.TrimRight(host, ".")
	last := host[strings.LastIndex(host, ".")+1:]
	// A browser reads 2130706433 and 0x7f.1 as addresses. Only the usual spelling is accepted.
	_, notIP := netip.ParseAddr(host)
	oddNumber := notIP != nil && (strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x"))
	if err != nil || oddNumber || strings.ContainsAny(host, " /:@?#[]%") {
		return "", fmt.Errorf("%q is not a host name", written)
	}
	return host, nil
}

// Pattern puts a pattern into canonical form. It refuses one that no host could match.
func Pattern(written string) (string, error) {
	if ip, notIP := netip.ParseAddr(strings.Trim(written, "[]")); notIP == nil {
		return ip.Unmap().String(), nil
	}
	host := strings.TrimRight(written, ".")
	// As in a cookie, a dot in front means the host and all under it. Before a star it is a regular expression's.
	if strings.HasPrefix(host, ".") && !strings.HasPrefix(host, ".*") {
		host = "*" + host
	}
	// The pattern's last label may be a star, and must not pass for a number.
	pattern, err := canonical(host + ".x")
	pattern = strings.TrimSuffix(pattern, ".x")
	for strings.Contains(pattern, "**") {
		pattern = strings.ReplaceAll(pattern, "**", "*")
	}
	if err != nil || !couldMatch(pattern) {
		return "", fmt.Errorf("%q is not a site; write a host such as shop.example or *.shop.example, with no scheme, port or path", written)
	}
	return pattern, nil
}

func couldMatch(pattern string) bool {
	for label := range strings.SplitSeq(pattern, ".") {
		// Punycode moves a label's letters about, so a star within one means nothing.
		starInPunycode := strings.HasPrefix(label, "xn--") && strings.Contains(label, "*")
		if label == "" || starInPunycode || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_*") != "" {
			return false
		}
	}
	_, err := canonical(pattern)
	return err == nil || strings.Contains(pattern, "*")
}

// Matches reports whether a host matches one of the patterns. A star stands for anything, and *.a.example also
// covers a.example itself.
func Matches(patterns []string, host string) bool {
	return host != "" && slices.ContainsFunc(patterns, func(written string) bool {
		pattern, _ := Pattern(written) // checked when the config was read
		matched, _ := path.Match(pattern, host)
		isParent, _ := path.Match(pattern, "."+host)
		return matched || isParent && strings.HasPrefix(pattern, "*.")
	})
}

// OffLimits reports whether the address is one of the browser's own pages, an extension store, or a local file.
func (a Address) OffLimits() bool {
	switch a.Host {
	case "chromewebstore.google.com", "microsoftedge.microsoft.com", "addons.opera.com":
		return true
	case "chrome.google.com":
		return strings.HasPrefix(path.Clean(a.Path), "/webstore")
	}
	return !slices.Contains([]string{"http", "https", "data", "javascript"}, a.Scheme)
}
