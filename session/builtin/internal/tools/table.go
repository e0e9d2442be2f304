package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"
)

// impact is the most that a tool can do.
type impact int

const (
	// reads changes nothing.
	reads impact = iota
	// adjusts changes something that can be changed back, or adds something.
	adjusts
	// acts can do what a user can, which includes losing or sending data.
	acts
)

type work func(context.Context, *call) error

type tool struct {
	name, description string
	impact            impact
	arguments         *schema
	bind              func(json.RawMessage) (work, error)
	choosesBrowser    bool
	// unlimited tools bound their own time.
	unlimited bool
	// visitor is set for the methods that only a visitor has.
	visitor bool
}

// onTab is embedded in the arguments of a tool that works on one tab.
type onTab struct {
	TabID int `json:"tabId" required:"true" doc:"A tab of your group, from tabs_context_mcp."`
}

func (a onTab) tabID() int { return a.TabID }

func define[A any](name string, impact impact, run func(context.Context, *call, A) error, description string) *tool {
	arguments := schemaOf(reflect.TypeFor[A]())
	bind := func(raw json.RawMessage) (work, error) {
		var args A
		err := arguments.decode(raw, &args)
		aimed, takesTargets := any(&args).(aimer)
		if err == nil && takesTargets {
			err = checkAims(aimed)
		}
		if err != nil {
			return nil, fmt.Errorf("invalid arguments for %s: %w", name, err)
		}
		return func(ctx context.Context, c *call) error {
			if a, ok := any(args).(interface{ tabID() int }); ok {
				if err := c.use(ctx, a.tabID()); err != nil {
					return err
				}
			}
			c.Subscriber.reading(noticeAnswered(name), c.tab)
			if takesTargets {
				return c.aimed(ctx, aimed, func() error { return run(ctx, c, args) })
			}
			return run(ctx, c, args)
		}, nil
	}
	return &tool{name: name, description: description, impact: impact, arguments: arguments, bind: bind}
}

var catalog struct {
	once           sync.Once
	tools, methods []*tool
	list           json.RawMessage
}

func load() {
	catalog.once.Do(func() {
		catalog.tools = slices.Concat(tabTools(), readingTools(), actingTools(), flowTools(), logTools(), stateTools(), pictureTools(), pageTools(), askingTools(), browserTools())
		catalog.methods = slices.Concat(groupMethods(), fetchMethods(), visitorMethods(), handoverMethods())
		catalog.list = encodeList(catalog.tools)
	})
}

func encodeList(tools []*tool) json.RawMessage {
	type entry struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		InputSchema *schema         `json:"inputSchema"`
		Annotations map[string]bool `json:"annotations"`
	}
	var entries []entry
	for _, t := range tools {
		hints := map[string]bool{"readOnlyHint": t.impact == reads, "destructiveHint": t.impact == acts, "openWorldHint": !t.choosesBrowser}
		entries = append(entries, entry{t.name, t.description, t.arguments, hints})
	}
	list, err := json.Marshal(map[string][]entry{"tools": entries})
	if err != nil {
		panic(err) // a default in a struct tag is no JSON
	}
	return list
}

// List is the result of tools/list.
func List() json.RawMessage {
	load()
	return slices.Clone(catalog.list)
}

func named(tools *[]*tool, name string) *tool {
	load()
	if i := slices.IndexFunc(*tools, func(t *tool) bool { return t.name == name }); i >= 0 {
		return (*tools)[i]
	}
	return nil
}

func prepare(name string, arguments json.RawMessage) (*tool, work, error) {
	t := named(&catalog.tools, name)
	if t == nil {
		return nil, nil, fmt.Errorf("unknown tool: %q", name)
	}
	work, err := t.bind(arguments)
	return t, work, err
}

// ChoosesBrowser reports whether the tool is about browsers, and so belongs to none of them.
func ChoosesBrowser(name string) bool {
	t := named(&catalog.tools, name)
	return t != nil && t.choosesBrowser
}
