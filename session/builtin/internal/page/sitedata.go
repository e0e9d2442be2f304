package page

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"cic/session/internal/fetch"
)

// Origin is that of the tab's web page.
func (t *Tab) Origin(ctx context.Context) (origin string, err error) {
	err = t.Do(ctx, func(context.Context) error {
		if origin = fetch.Origin(t.URL()); origin == "" {
			return errors.New("the tab shows no web page")
		}
		return nil
	})
	return origin, err
}

// ClearSiteData removes all that the browser keeps for an origin, which must still be the tab's.
func (t *Tab) ClearSiteData(ctx context.Context, origin string) error {
	if fetch.Origin(t.URL()) != origin {
		return fmt.Errorf("the tab has left %s, so nothing was cleared", origin)
	}
	if err := t.action.input("", "Storage.clearDataForOrigin", object{"origin": origin, "storageTypes": "all"}).Wait(ctx, nil); err != nil {
		return err
	}
	// That leaves the tab's own storage, and the cookies that the site shares with its domain.
	return errors.Join(t.ChangeStorage(ctx, "session", "clear", Item{}), t.clearDomainCookies(ctx, origin))
}

func (t *Tab) clearDomainCookies(ctx context.Context, origin string) error {
	address, err := url.Parse(origin)
	if err != nil {
		return err
	}
	var all struct{ Cookies []Item }
	err = t.call(ctx, "", "Storage.getCookies", nil, &all)
	for _, c := range all.Cookies {
		if err == nil && strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+address.Hostname(), c.Domain) {
			err = t.call(ctx, "", "Network.deleteCookies", object{"name": c.Name, "domain": c.Domain, "path": c.Path}, nil)
		}
	}
	return err
}
