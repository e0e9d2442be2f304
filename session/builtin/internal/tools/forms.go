package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"cic/session/builtin/internal/page"
	"cic/session/internal/privacy"
)

const (
	// maxEcho is how much of a value a reply repeats.
	maxEcho     = 2000
	redacted    = "[redacted]"
	chooserOpen = "A file chooser is open. Answer it with file_upload, without a ref."
)

func actingTools() []*tool {
	return []*tool{
		define("computer", acts, computer,
			"Use the mouse and keyboard, or take a screenshot. The input is real, and works in a background tab. It waits up to 5 s for an element to be visible and uncovered, and reports what the action caused."),
		define("form_input", acts, formInput, "Set a field or an editor: replace its text, tick or clear a box, or choose options by their labels or values. Replacing all of a rich text loses its formatting; previous keeps it."),
		define("file_upload", acts, uploadFiles, "Put local files in a file input, visible or not, or in the file chooser that a button opens."),
		define("upload_image", acts, uploadImage, "Give the page a screenshot that you took: put it in a file input, or drop it at a point."),
		define("handle_dialog", acts, handleDialog, "Answer the page's alert, confirm, prompt or leave-page dialog, or ask whether one is open. Only a person can answer the print dialog."),
	}
}

// echo is a value as a reply repeats it.
func echo(ctx context.Context, value string) string {
	return page.Clip(privacy.From(ctx).Scrub(value), maxEcho)
}

type formArgs struct {
	Ref   string       `json:"ref" doc:"The field, from read_page or find."`
	Value scalarOrList `json:"value" required:"true" doc:"Text or a number, true or false for a box, an option's label or else its value, or a list of those for a multiple select."`
	onTab
	Previous *string `json:"previous" doc:"The text that the field holds now. With it, only what differs is changed, and nothing if the field holds something else."`
	Submit   bool    `json:"submit" doc:"Press Enter in the field afterwards."`
	targeted
	Only string `json:"only" enum:"box select" doc:"Fail unless the field is a checkbox or radio button, or a select."`
}

func formInput(ctx context.Context, c *call, a formArgs) error {
	if a.Ref == "" {
		return errors.New("form_input needs a ref or a target")
	}
	return c.act(ctx, func(ctx context.Context) (string, error) {
		field, err := c.tab.Input.Field(ctx, a.Ref)
		if err != nil {
			return "", err
		}
		text, err := c.setField(ctx, field, a)
		if err == nil && a.Submit {
			err = c.tab.Input.Focus(ctx, a.Ref)
		}
		if err != nil || !a.Submit {
			return text, err
		}
		return text + ", and pressed Enter", c.tab.Input.PressNamed(ctx, "Enter")
	})
}

func (c *call) setField(ctx context.Context, field page.Field, a formArgs) (string, error) {
	value := scalarText(a.Value)
	switch isBox := field.Kind == "checkbox" || field.Kind == "radio"; {
	case a.Only == "box" && !isBox:
		return "", fmt.Errorf("%s is no checkbox or radio button", c.element(a.Ref))
	case a.Only == "select" && field.Kind != "select":
		return "", fmt.Errorf("%s is no select; if it opens a list, click it and then the option", c.element(a.Ref))
	case isBox:
		return c.tick(ctx, field, value)
	case field.Kind == "select":
		return c.chooseOptions(ctx, field, value)
	case field.Kind == "file":
		return "", fmt.Errorf("element %s is a file input; use file_upload", a.Ref)
	case field.Kind == "":
		return "", fmt.Errorf("element %s is no form field; click it with computer", a.Ref)
	case field.ReadOnly:
		return "", fmt.Errorf("element %s is read-only", a.Ref)
	case a.Previous != nil:
		now, err := c.tab.Input.Edit(ctx, field, a.Previous, value)
		if now != strings.ReplaceAll(value, "\r\n", "\n") {
			return fmt.Sprintf("Edited the text, but the page made this of it: %q", echo(ctx, now)), err
		}
		return "Edited the text", err
	case field.Editor == "code" || field.Editor == "context":
		field.Value, _ = c.tab.Input.EditorText(ctx, field) // the element itself shows only a part; if this fails, so does Fill
	}
	now, err := c.tab.Input.Fill(ctx, field, value)
	switch {
	case field.Type == "password":
		now, c.password = redacted, true
	case field.Type == "number":
		return fmt.Sprintf("Set number input to %s (previous: %s)", now, field.Value), err
	case field.Kind == "picked":
		return fmt.Sprintf("Set %s to %q (previous: %s)", field.Type, now, field.Value), err
	}
	return fmt.Sprintf("Set text value to %q (previous: %q)", echo(ctx, now), echo(ctx, field.Value)), err
}

// chooseOptions takes one value or label, or a JSON list of them.
func (c *call) chooseOptions(ctx context.Context, field page.Field, value string) (string, error) {
	var list []string
	switch isList := json.Unmarshal([]byte(value), &list) == nil && list != nil; {
	case isList && field.Multiple:
		labels, err := c.tab.Input.ChooseMany(ctx, field, list)
		return fmt.Sprintf("Selected %s in dropdown: %q", count(len(labels), "option"), labels), err
	case len(list) == 1 && isList:
		value = list[0]
	case isList && len(list) > 1:
		return "", errors.New("this select takes only one option")
	}
	label, err := c.tab.Input.Choose(ctx, field, value)
	return fmt.Sprintf("Selected option %q in dropdown (previous: %q)", label, field.Value), err
}

func (c *call) tick(ctx context.Context, field page.Field, value string) (string, error) {
	wanted, err := strconv.ParseBool(value)
	text := map[bool]string{true: "Checkbox checked", false: "Checkbox unchecked"}[wanted]
	switch {
	case err != nil:
		return "", fmt.Errorf("a %s takes true or false", field.Kind)
	case field.Kind == "radio" && !wanted:
		return "", errors.New("a radio button is cleared by choosing another")
	case field.Kind == "radio":
		text = "Radio button selected"
	}
	if wanted != field.Checked {
		err = c.tab.Input.Toggle(ctx, field)
	}
	return fmt.Sprintf("%s (previous: %t)", text, field.Checked), err
}

type uploadArgs struct {
	Paths []string `json:"paths" required:"true" range:"1 100" doc:"Absolute paths, on the machine that runs the browser."`
	Ref   string   `json:"ref" doc:"A file input, or a button that opens a file chooser, which is then clicked. Leave it out to answer a chooser that is open."`
	onTab
	targeted
}

func uploadFiles(ctx context.Context, c *call, a uploadArgs) error {
	var names []string
	for _, path := range a.Paths {
		if !filepath.IsAbs(path) {
			return fmt.Errorf("%q is no absolute path", path)
		}
		if info, err := os.Stat(path); err != nil {
			return fmt.Errorf("cannot upload: %w", err)
		} else if !info.Mode().IsRegular() {
			return fmt.Errorf("%q is no regular file", path)
		}
		names = append(names, strconv.Quote(filepath.Base(path)))
	}
	return c.act(ctx, func(ctx context.Context) (string, error) {
		return fmt.Sprintf("Uploaded %s to %s: %s", count(len(names), "file"), cmp.Or(a.Ref, "the file chooser"), strings.Join(names, ", ")), c.tab.Input.Upload(ctx, a.Ref, a.Paths)
	})
}

type uploadImageArgs struct {
	ImageID string `json:"imageId" required:"true" doc:"The ID in a screenshot's reply."`
	onTab
	Ref        string    `json:"ref" doc:"A file input."`
	Coordinate []float64 `json:"coordinate" range:"2 2" doc:"[x, y] to drop the image at, in place of ref."`
	Filename   string    `json:"filename" doc:"The name that the page sees. image.jpg if left out."`
	targeted
}

func uploadImage(ctx context.Context, c *call, a uploadImageArgs) error {
	if (a.Ref == "") == (a.Coordinate == nil) {
		return errors.New("upload_image needs either a ref or a coordinate")
	}
	path, err := c.screenshots.file(c.Group, a.ImageID, cmp.Or(a.Filename, "image.jpg"))
	if err != nil {
		return err
	}
	if a.Ref != "" {
		return uploadFiles(ctx, c, uploadArgs{Paths: []string{path}, Ref: a.Ref})
	}
	return c.act(ctx, func(ctx context.Context) (string, error) {
		at, err := c.point(ctx, a.Coordinate)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("Dropped %q at %v", filepath.Base(path), at), c.tab.Input.DropFile(ctx, at, path)
	})
}
