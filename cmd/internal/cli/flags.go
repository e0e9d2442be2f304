package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// checkValue keeps a flag from swallowing the next flag when its own value was forgotten.
func checkValue(text string) error {
	if text == "" || strings.HasPrefix(text, "-") {
		return errors.New(`it needs a value that does not begin with "-"`)
	}
	return nil
}

// word is a flag that takes text.
type word struct{ value *string }

func (w word) Set(text string) error { *w.value = text; return checkValue(text) }
func (w word) String() string        { return *w.value }
func (word) Type() string            { return "string" }

// wordList is a word that may be repeated.
type wordList []string

func (w *wordList) Set(text string) error { *w = append(*w, text); return checkValue(text) }
func (w *wordList) String() string        { return strings.Join(*w, ",") }
func (*wordList) Type() string            { return "stringArray" }

// seconds is a flag that takes a positive time.
type seconds time.Duration

func (s *seconds) Set(text string) error {
	number, err := strconv.ParseFloat(text, 64)
	finite := !math.IsNaN(number) && !math.IsInf(number, 0)
	if err != nil || !finite || number <= 0 {
		return errors.New("it must be a positive number of seconds")
	}
	const century = 100 * 365 * 24 * 3600 // a Duration overflows not far beyond
	*s = max(1, seconds(min(number, century)*float64(time.Second)))
	return nil
}

func (s *seconds) String() string { return fmt.Sprint(time.Duration(*s).Seconds()) }
func (*seconds) Type() string     { return "seconds" }

// wholeNumber is a flag that takes a count.
type wholeNumber int

func (n *wholeNumber) Set(text string) error {
	number, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return errors.New("it must be a whole number")
	}
	*n = wholeNumber(number)
	return nil
}

func (n *wholeNumber) String() string { return strconv.Itoa(int(*n)) }
func (*wholeNumber) Type() string     { return "int" }

func noWords(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no argument, but got %q", cmd.Name(), args[0])
	}
	return nil
}
