package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	stduritemplate "github.com/std-uritemplate/std-uritemplate/go/v2"

	"cic/session"
	"cic/session/browser"
	"cic/session/schema"
	"cic/ui/internal/connection/link"
)

type kind int

const (
	bridgeTool kind = iota
	pageTool
	resource
	resourceTemplate
	prompt
	heading
)

// entry is a row of the list. Whatever its kind, it is described as a tool, so that the same panes and forms serve.
type entry struct {
	session.Tool
	kind kind
	// address is a resource's URI or template, or the origin of a page's tool.
	address  string
	mimeType string
	// frame and tab are those of a page's tool.
	frame string
	tab   int64
}

// key tells the entry from all others. A tool of the bridge goes by its name.
func (e entry) key() string {
	if e.kind == bridgeTool {
		return e.Name
	}
	return fmt.Sprintf("\x00%d %q %q %q", e.kind, e.Name, e.address, e.frame)
}

// entriesOf lists all that can be called, under headings if there is more than the bridge's tools.
func entriesOf(l *link.Link) (entries []entry) {
	add := func(title string, section []entry) {
		if section != nil {
			entries = append(append(entries, entry{Tool: session.Tool{Name: title}, kind: heading}), section...)
		}
	}
	page, catalog := l.Offers().PageTools(), l.Offers().Catalog()
	var declared, own []entry
	for _, tool := range page.Tools {
		declared = append(declared, entry{Tool: tool.Tool, kind: pageTool, address: tool.Origin, frame: tool.Frame, tab: page.Tab.ID})
	}
	for _, tool := range l.Tools() {
		own = append(own, entry{Tool: tool})
	}
	if declared == nil {
		add("Tools", own)
	} else {
		add("This page's", declared)
		add("The bridge's", own)
	}
	add("Resources", append(listed(resource, catalog.Resources), listed(resourceTemplate, catalog.Templates)...))
	add("Prompts", listed(prompt, catalog.Prompts))
	if len(entries) == len(own)+1 {
		return own
	}
	return entries
}

// argument is a text that a prompt or a template takes.
type argument struct {
	Name, Description string
	Required          bool
}

func listed(of kind, all []json.RawMessage) (entries []entry) {
	for _, raw := range all {
		var item struct {
			Name, Title, Description, URI, URITemplate, MIMEType string
			Arguments                                            []argument
		}
		_ = json.Unmarshal(raw, &item) // a member of the wrong type stays empty
		address := cmp.Or(item.URI, item.URITemplate)
		if of == resourceTemplate {
			item.Arguments = variablesOf(address)
		}
		tool := session.Tool{Name: cmp.Or(item.Name, address), Description: cmp.Or(item.Description, item.Title), InputSchema: schemaOf(item.Arguments), Raw: raw}
		entries = append(entries, entry{Tool: tool, kind: of, address: address, mimeType: item.MIMEType})
	}
	return entries
}

// variablesOf reads a URI template (RFC 6570). Those of a query or a fragment may be left out.
func variablesOf(template string) (variables []argument) {
	for _, piece := range strings.Split(template, "{")[1:] {
		expression, _, _ := strings.Cut(piece, "}")
		names := strings.TrimLeft(expression, "+#./;?&")
		for name := range strings.SplitSeq(names, ",") {
			name, _, _ = strings.Cut(strings.TrimSuffix(name, "*"), ":")
			if !slices.ContainsFunc(variables, func(v argument) bool { return v.Name == name }) {
				variables = append(variables, argument{Name: name, Required: !strings.ContainsAny(expression, "?&#;")})
			}
		}
	}
	return variables
}

func schemaOf(arguments []argument) json.RawMessage {
	var properties []schema.Member
	var required []string
	for _, a := range arguments {
		properties = append(properties, schema.Member{Key: a.Name, Value: fmt.Appendf(nil, `{"type":"string","description":%s}`, schema.String(a.Description))})
		if a.Required {
			required = append(required, string(schema.String(a.Name)))
		}
	}
	return fmt.Appendf(nil, `{"type":"object","properties":%s,"required":[%s]}`, schema.Object(properties), strings.Join(required, ","))
}

// call is what sending the entry's form comes to.
func (e entry) call(arguments json.RawMessage) (session.Call, error) {
	switch e.kind {
	case pageTool:
		return browser.PageTool{Tool: e.Tool, Frame: e.frame}.Call(e.tab, arguments), nil
	case prompt:
		return session.GetPrompt(e.Name, arguments), nil
	case resource:
		return session.ReadResource(e.address), nil
	case resourceTemplate:
		values := stduritemplate.Substitutions{}
		members, _ := schema.Members(arguments)
		for _, member := range members {
			values[member.Key] = schema.Plain(member.Value)
		}
		uri, err := stduritemplate.Expand(e.address, values)
		if err != nil {
			return session.Call{}, fmt.Errorf("the server's template cannot be filled in: %w", err)
		}
		return session.ReadResource(uri), nil
	default:
		return session.Call{Tool: e.Name, Args: arguments}, nil
	}
}
