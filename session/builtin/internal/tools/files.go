package tools

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// saved is embedded in the arguments of a tool that can write its result to a file.
type saved struct {
	Path string `json:"path" doc:"An absolute path for a new file. Without it, the data is in the reply."`
}

// deliver writes a file where the caller asked, or else attaches it to the reply.
func (c *call) deliver(to saved, what, name, mimeType string, data []byte) error {
	if to.Path == "" {
		c.say("Attached %s (%s)", what, count(len(data), "byte"))
		c.result.Content = append(c.result.Content, part{Type: "resource", Resource: &resource{"cic:" + name, mimeType, data}})
		return nil
	}
	err := create(to.Path, data)
	if err == nil {
		c.say("Saved %s to %s (%s)", what, to.Path, count(len(data), "byte"))
	}
	return err
}

// create never replaces a file, so that no caller can destroy one.
func create(path string, data []byte) error {
	if !filepath.IsAbs(path) {
		return fmt.Errorf("%q is no absolute path", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("cannot make a new file: %w", err)
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// keep saves a file for which the caller has no path.
func (c *call) keep(name string, data []byte) (string, error) {
	path := filepath.Join(c.stateDir, "saved", time.Now().Format("20060102-150405.000000-")+filepath.Base(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, create(path, data)
}
