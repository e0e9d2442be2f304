package page

import (
	"context"
	"fmt"
)

// Item is an entry of web storage, or a cookie.
type Item struct {
	Name     string `json:"name"`
	Value    string `json:"value"`
	Domain   string `json:"domain,omitempty"`
	Path     string `json:"path,omitempty"`
	HTTPOnly bool   `json:"httpOnly,omitempty"`
	Secure   bool   `json:"secure,omitempty"`
	SameSite string `json:"sameSite,omitempty"`
	// Expires is in seconds since 1970. Without it, a cookie ends with the browser's session.
	Expires float64 `json:"expires,omitempty"`
}

// Storage lists the area "cookies", "local" or "session". Only what belongs to the tab's own URL can be reached.
func (t *Tab) Storage(ctx context.Context, area string) (items []Item, err error) {
	if area != "cookies" {
		err = t.Frames.askTop(ctx, &items, "readStorage", area)
		return items, err
	}
	var reply struct{ Cookies []Item }
	err = t.call(ctx, "", "Network.getCookies", object{"urls": []string{t.URL()}}, &reply)
	for i := range reply.Cookies {
		reply.Cookies[i].Expires = max(0, reply.Cookies[i].Expires)
	}
	return reply.Cookies, err
}

// ChangeStorage does "set" or "delete" to an item, or "clear" to its area.
func (t *Tab) ChangeStorage(ctx context.Context, area, action string, item Item) error {
	t.action.acted = true
	if area != "cookies" {
		return t.Frames.askTop(ctx, nil, "writeStorage", area, action, item.Name, item.Value)
	}
	if action == "set" {
		cookie := object{"url": t.URL(), "name": item.Name, "value": item.Value, "path": item.Path, "httpOnly": item.HTTPOnly, "secure": item.Secure}
		if item.Expires > 0 {
			cookie["expires"] = item.Expires
		}
		if item.SameSite != "" {
			cookie["sameSite"] = item.SameSite
		}
		var reply struct{ Success bool }
		err := t.call(ctx, "", "Network.setCookie", cookie, &reply)
		if err == nil && !reply.Success {
			err = fmt.Errorf("the browser refused the cookie %q", item.Name)
		}
		return err
	}
	cookies, err := t.Storage(ctx, area)
	for _, c := range cookies {
		if err == nil && (action == "clear" || c.Name == item.Name) {
			err = t.call(ctx, "", "Network.deleteCookies", object{"name": c.Name, "domain": c.Domain, "path": c.Path}, nil)
		}
	}
	return err
}
