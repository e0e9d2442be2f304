package guard

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"cic/session"
	"cic/session/browser"
	"cic/session/internal/jsontext"
	"cic/session/internal/privacy"
	"cic/session/internal/site"
	"cic/session/schema"
)

const errForPerson refusal = "only a person may adopt, close, move or search other tabs, or see history and bookmarks"

// limitAgent applies the limits that [serve] can lift.
func (g *Guard) limitAgent(ctx context.Context, r *request) error {
	if !g.Agent {
		return nil
	}
	if r.ForPerson {
		return errForPerson
	}
	if slices.ContainsFunc(r.addresses(), g.offLimits) {
		return refuse("agents may not use browser-internal pages, extension stores or file: URLs (serve.allow_internal_pages)")
	}
	if r.Reveals && !g.Policy.Serve.AllowTokensInResults {
		return refuse("agents may not ask for credentials unmasked (serve.allow_tokens_in_results)")
	}
	if r.pageTool.name != "" {
		return g.limitPageTool(r)
	}
	b, err := g.bridge(ctx)
	if err != nil {
		return refuse("the call cannot be judged without the bridge's tool list: %v", err)
	}
	literal := false
	jsontext.RewriteScalars(r.call.Args, func(key string, raw json.RawMessage) json.RawMessage {
		value, meaning := schema.Plain(raw), b.MeaningOf(r.call.Tool, key)
		if key == "filename" && !filepath.IsLocal(value) {
			meaning = browser.FilePath
		}
		switch meaning {
		case browser.FilePath:
			if refused := g.Home.AdmitFile(g.Policy.Serve, value); refused != nil {
				err = refused
			}
		case browser.TypedText:
			if r.Keys {
				literal = literal || spellsText(value)
			} else {
				literal = literal || strings.Trim(placeholder().ReplaceAllString(value, ""), "\t\r\n") != ""
			}
			g.fields.tabbed = g.fields.tabbed || r.fieldRef() == "" && movesFocus(r, value)
		default:
		}
		return nil
	})
	if err != nil || !literal || !g.watchesField(r) {
		return err
	}
	return g.checkField(ctx, b, r)
}

func (g *Guard) offLimits(address string) bool {
	if !g.Agent || g.Policy.Serve.AllowInternalPages || (browser.Tab{URL: address}).Blank() {
		return false
	}
	parsed, err := site.Parse(address)
	return err == nil && parsed.OffLimits()
}

// AdmitPath returns the refusal of a file that an agent may not read or write.
func (l ServeLimits) AdmitPath(path string) error {
	if l.AllowAnyPath || inWorkingDirectory(path) {
		return nil
	}
	return refuse("agents may use only files in the working directory, and %s is outside it (serve.allow_any_path)", path)
}

// AdmitFile is AdmitPath for a file whose content would leave the machine.
func (h Home) AdmitFile(limits ServeLimits, path string) error {
	if err := limits.AdmitPath(path); err != nil {
		return err
	}
	return h.keepsSignIns(path)
}

// inWorkingDirectory follows symbolic links, so that one cannot lead out. A file that is yet to be written is judged by
// its directory.
func inWorkingDirectory(path string) bool {
	cwd, err := os.Getwd()
	if err != nil || strings.HasPrefix(path, "~") {
		return false
	}
	if !filepath.IsAbs(path) {
		// On Windows, \x and C:x are not absolute, and yet do not start from the working directory.
		if filepath.VolumeName(path) != "" || strings.HasPrefix(filepath.ToSlash(path), "/") {
			return false
		}
		path = cwd + string(filepath.Separator) + path // Join would resolve .. before the links
	}
	resolved, err := filepath.EvalSymlinks(path)
	if _, absent := os.Lstat(path); absent != nil {
		directory, _ := filepath.Split(path)
		resolved, err = filepath.EvalSymlinks(directory)
	}
	root, rootErr := filepath.EvalSymlinks(cwd)
	relative, relErr := filepath.Rel(root, resolved)
	return cmp.Or(err, rootErr, relErr) == nil && filepath.IsLocal(relative)
}

// spellsText reports whether a list of keys would put characters into a field.
func spellsText(keys string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(keys)), func(key string) bool {
		return utf8.RuneCountInString(strings.TrimPrefix(key, "shift+")) == 1 || strings.HasSuffix(key, "+v") || key == "shift+insert"
	})
}

func (g *Guard) watchesField(r *request) bool {
	entersText := r.Types || r.Keys
	return g.Agent && !g.Policy.Serve.AllowSensitiveFields && entersText
}

func (g *Guard) checkField(ctx context.Context, b *browser.Browser, r *request) error {
	var field browser.Field
	var err error
	if b.Lacks(browser.ReadField) == "" {
		field, err = b.Field(ctx, r.Tab, r.fieldRef())
	} else {
		err = g.fields.catchUp(ctx, b, r)
		field = g.fields.recall(r)
	}
	if err != nil {
		return refuse("the field's type cannot be learned: %v", err)
	}
	if sensitive(field) {
		return refusal(privacy.SensitiveField)
	}
	return nil
}

func sensitive(field browser.Field) bool {
	return privacy.Sensitive(field.Type, field.Autocomplete, append(strings.Split(field.Labels, "\n"), field.Name)...)
}

// movesFocus reports whether typed text, or a list of keys, holds a Tab.
func movesFocus(r *request, value string) bool {
	if !r.Keys {
		return strings.Contains(value, "\t")
	}
	return slices.ContainsFunc(strings.Fields(strings.ToLower(value)), func(key string) bool { return strings.HasSuffix(key, "tab") })
}

// fieldRef is empty for keystrokes, which go to the focused element whatever ref the call carries.
func (r *request) fieldRef() string {
	if _, _, hasActions := browser.Needs(r.call.Tool, ""); hasActions {
		return ""
	}
	return r.Ref
}

// fieldMemory is what the last reading of a page told, for a bridge that cannot be asked about a field.
type fieldMemory struct {
	tab      int64
	elements []browser.Element
	clicked  string
	// tabbed says that a Tab has moved the focus since the last click, to a field that cannot be known.
	tabbed bool
}

func (m *fieldMemory) learn(b *browser.Browser, r *request, result *session.Result) {
	if b == nil || b.Lacks(browser.ReadField) == "" {
		return
	}
	if elements := b.Elements(r.call, result); elements != nil {
		m.tab, m.elements = r.Tab, elements
	} else if r.Ref != "" {
		m.clicked, m.tabbed = r.Ref, false
	}
}

// catchUp reads the page unless the last reading has the call's field, since each command of a shell starts with none.
func (m *fieldMemory) catchUp(ctx context.Context, b *browser.Browser, r *request) error {
	ref := cmp.Or(r.fieldRef(), m.clicked)
	isKnown := m.tab == r.Tab && slices.ContainsFunc(m.elements, func(e browser.Element) bool { return ref == "" || e.Ref == ref })
	if isKnown || b.Lacks(browser.ReadOutline) != "" {
		return nil
	}
	page, _, err := b.Outline(ctx, browser.Action{Tab: r.Tab, Poll: true})
	m.tab, m.elements = r.Tab, page.Elements
	return err
}

// recall returns a sensitive field that the call may type into, if there is one.
func (m *fieldMemory) recall(r *request) browser.Field {
	ref := cmp.Or(r.fieldRef(), m.clicked)
	for _, element := range m.elements {
		field := browser.Field{Type: element.Type, Name: element.Name, Labels: element.Placeholder}
		anyMayHaveFocus := r.fieldRef() == "" && (m.tabbed || m.clicked == "")
		mayBeFocused := anyMayHaveFocus && (element.Type != "" || element.Role == "textbox")
		meant := ref != "" && element.Ref == ref || mayBeFocused
		if m.tab == r.Tab && meant && sensitive(field) {
			return field
		}
	}
	return browser.Field{}
}
