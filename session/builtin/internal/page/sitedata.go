package page

import (
	"context"
	"errors"
	"fmt"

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
	// That leaves the tab's own storage, and may leave the cookies of the domain above.
	return errors.Join(t.ChangeStorage(ctx, "session", "clear", Item{}), t.ChangeStorage(ctx, "cookies", "clear", Item{}))
}
