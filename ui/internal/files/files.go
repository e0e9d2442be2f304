// Package files names the files that the cockpit saves.
package files

import (
	"time"
)

// Stamped is a file name that tells the present time.
func Stamped(extension string) string {
	return "cic-" + time.Now().Format("20060102-150405") + extension
}
