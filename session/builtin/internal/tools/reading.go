package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"cic/session/builtin/internal/page"
	"cic/session/internal/privacy"
	"cic/session/internal/tree"
)

const maxScriptResult = 20 << 20

func readingTools() []*tool {
	return []*tool{
		define("read_page", reads, readPage,
			"Outline the whole page, with its frames and shadow roots: one element a line, with its role, name, ref and state. A ref lasts as long as its document."),
		define("find", reads, find, "Find elements by the words of their names, roles and attributes, best first. The matching is local, with no model."),
		define("get_page_text", reads, pageText, "Return the page's visible text, with that of its frames and shadow roots."),
		define("read_table", reads, readTable,
			"Give the page's main list as rows, with their links: a table, a grid, cards or search results. It needs no selector, and names the control that leads to more rows."),
		define("javascript_tool", acts, javascript,
			"Run JavaScript among the page's own scripts and return the last value: a string as it is, an object as JSON. Top-level await works, and a promise is awaited."),
		define("inspect_element", reads, inspect, "Give an element's HTML, computed styles and box. The box is in a screenshot's coordinate frame."),
		define("read_performance", reads, performance, "Give the page's load and paint times, layout shift, long tasks, transfer size and memory use."),
		define("list_frames", reads, listFrames, "List the page's frames with their URLs and refs."),
	}
}

// cut keeps the first limit characters, and says so when that is not all. Secrets go
// first, since half of one could not be recognised.
func cut(ctx context.Context, text string, limit int) string {
	return cutScrubbed(privacy.From(ctx).Scrub(text), limit, false)
}

func cutScrubbed(text string, limit int, wholeLines bool) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	kept := string([]rune(text)[:limit])
	if wholeLines {
		kept = kept[:max(0, strings.LastIndexByte(kept, '\n'))]
	}
	return fmt.Sprintf("%s\n[output truncated at %d of %d characters. Raise max_chars, or ask for less.]",
		kept, utf8.RuneCountInString(kept), utf8.RuneCountInString(text))
}

type sized struct {
	MaxChars int `json:"max_chars" default:"50000" range:"1 2000000000" doc:"Cut the answer after this many characters."`
}

type readPageArgs struct {
	onTab
	Filter string `json:"filter" enum:"interactive all" default:"\"all\"" doc:"Everything, or only what can be clicked or filled in."`
	Depth  int    `json:"depth" default:"50" range:"1 100000" doc:"How many levels of the outline to give."`
	RefID  string `json:"ref_id" doc:"Outline only this element and what is in it."`
	sized
	targeted
	Changed  bool `json:"changed" doc:"Only what differs from your last reading of this page with the same options: + new, - gone, ~ altered. All of a page that is new to you."`
	Viewport bool `json:"viewport" doc:"Only what is scrolled into view."`
	Brief    bool `json:"brief" doc:"Leave out the addresses of links that have names."`
}

func readPage(ctx context.Context, c *call, a readPageArgs) error {
	options := page.TreeOptions{Roles: true, InteractiveOnly: a.Filter == "interactive", MaxDepth: a.Depth + 1} // one more, to know of a cut
	if a.Viewport {
		options.Region = &page.Region{}
	}
	return c.tab.Do(ctx, func(ctx context.Context) error {
		content, err := c.tab.Reader.Tree(ctx, a.RefID, options)
		if err != nil {
			return err
		}
		outline, deeper := tree.Outline(content.Root, a.Depth, a.Brief)
		outline = privacy.From(ctx).Scrub(strings.TrimSuffix(outline, "\n"))
		now := reading{readingKey{c.Client, c.Group, a.Filter, a.RefID, a.TabID, a.Depth, a.Viewport, a.Brief}, content.Key, outline}
		last, found := c.readings.recall(now)
		compared := found && a.Changed
		if compared {
			outline = changesSince(last, outline)
		}
		// What was cut off has not been read, and must still count as new.
		answer := cutScrubbed(outline, a.MaxChars, true)
		if answer != outline && !compared {
			now.outline = answer[:strings.LastIndexByte(answer, '\n')]
		}
		if answer == outline || !compared {
			c.readings.remember(now)
		}
		if deeper {
			answer += fmt.Sprintf("\n\n[Cut at depth %d: the page has more below that. Give a greater depth, or the ref_id of a part.]", a.Depth)
		}
		c.say("%s\n\nViewport: %dx%d", answer, content.Width, content.Height)
		return nil
	})
}

type documentArgs struct {
	onTab
	Limit int `json:"limit" range:"0 2000000000"`
}

// document answers with the page's tree as structured content, where the guard changes strings and never the form.
func document(ctx context.Context, c *call, a documentArgs) error {
	return c.tab.Do(ctx, func(ctx context.Context) error {
		wire, err := c.tab.Reader.Document(ctx, a.Limit)
		if err == nil {
			c.result.Content, c.result.Tree = []part{}, &wire
		}
		return err
	})
}

type patchArgs struct {
	onTab
	Reader  int    `json:"reader" required:"true"`
	Since   int    `json:"since"`
	Version int    `json:"version" required:"true"`
	Known   string `json:"known"`
	// Shown holds ids, which in a frame are too large for an argument that is an integer.
	Shown    []float64 `json:"shown"`
	Thorough bool      `json:"thorough"`
}

// patch is document for a reader who has an earlier version.
func patch(ctx context.Context, c *call, a patchArgs) error {
	following := page.Following{Reader: a.Reader, Since: a.Since, Version: a.Version, Known: a.Known, Thorough: a.Thorough}
	for _, id := range a.Shown {
		following.Shown = append(following.Shown, int64(id))
	}
	return c.tab.Do(ctx, func(ctx context.Context) error {
		wire, err := c.tab.Reader.Patch(ctx, following)
		if err == nil {
			c.result.Content, c.result.Tree = []part{}, &wire
		}
		return err
	})
}

type pageTextArgs struct {
	onTab
	sized
}

func pageText(ctx context.Context, c *call, a pageTextArgs) error {
	return c.tab.Do(ctx, func(ctx context.Context) error {
		content, err := c.tab.Reader.Text(ctx)
		if err == nil {
			c.say("Title: %s\nURL: %s\nSource element: <body>\n---\n%s", content.Title, content.URL, cut(ctx, content.Text, a.MaxChars))
		}
		return err
	})
}

type javascriptArgs struct {
	Action string `json:"action" required:"true" default:"\"javascript_exec\"" doc:"Always javascript_exec."`
	Text   string `json:"text" required:"true" doc:"The script. Its last expression is the result, with no return."`
	onTab
	FrameRef string `json:"frameRef" doc:"Run in this frame, named by the ref of its element."`
}

func javascript(ctx context.Context, c *call, a javascriptArgs) error {
	if err := c.tab.HushFor(ctx, a.Text); err != nil {
		return err
	}
	value, finished := "", false
	effects, err := c.tab.Act(ctx, func(ctx context.Context) (err error) {
		value, err = c.tab.Evaluate(ctx, a.FrameRef, a.Text)
		finished = err == nil
		return err
	})
	if err != nil {
		return err
	}
	if len(value) > maxScriptResult {
		value = page.Clip(value, maxScriptResult) + "[truncated]"
	}
	if finished {
		c.say("%s", value)
	}
	// A block of their own keeps the value bare.
	if lines := c.report(ctx, effects); len(lines) > 0 || !finished {
		c.say("%s", strings.Join(lines, "\n"))
	}
	return nil
}

func listFrames(ctx context.Context, c *call, _ onTab) error {
	return answerJSON(ctx, c, c.tab.Frames.List)
}

type inspectArgs struct {
	onTab
	picked
	Styles []string `json:"styles" doc:"CSS properties to give, in place of the usual few."`
	sized
}

func inspect(ctx context.Context, c *call, a inspectArgs) error {
	if a.Ref == "" && a.Selector == "" {
		return errors.New("inspect_element needs a ref or a selector, or a target")
	}
	if a.Styles == nil {
		a.Styles = strings.Fields("display position visibility opacity z-index overflow color background-color font margin padding border")
	}
	return answerJSON(ctx, c, func(ctx context.Context) (page.Inspection, error) {
		ref, err := c.pick(ctx, a.picked)
		if err != nil {
			return page.Inspection{}, err
		}
		found, err := c.tab.Reader.Inspect(ctx, ref, a.Styles)
		found.HTML = cut(ctx, found.HTML, a.MaxChars)
		return found, err
	})
}

func performance(ctx context.Context, c *call, _ onTab) error {
	return answerJSON(ctx, c, c.tab.Reader.Timings)
}

// answerJSON replies with what a reader of the page returns.
func answerJSON[T any](ctx context.Context, c *call, read func(context.Context) (T, error)) error {
	return c.tab.Do(ctx, func(ctx context.Context) error {
		value, err := read(ctx)
		if err != nil {
			return err
		}
		return c.sayJSON(value)
	})
}
