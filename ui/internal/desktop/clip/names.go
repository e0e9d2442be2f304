package clip

import (
	"time"
)

// StampedName is a file name that tells the present time.
func StampedName(extension string) string {
	return "cic-" + time.Now().Format("20060102-150405") + extension
}
