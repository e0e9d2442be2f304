package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// dashedValue is put before a value such as -5, so that it is not parsed as a flag. No real argument can hold a NUL.
const dashedValue = "\x00"

// shieldValues lets the words of a short command begin with one dash, as -5 does. What the command has as a flag stays
// one, except that -h asks for help only before any other word.
func shieldValues(cmd *cobra.Command, words []string) []string {
	words, begun := slices.Clone(words), false
	for i := 0; i < len(words) && words[i] != "--"; i++ {
		word := words[i]
		name, isLong := strings.CutPrefix(word, "--")
		switch flag := cmd.Flags().Lookup(name); {
		case isLong && flag != nil && flag.NoOptDefVal == "":
			i++
		case isLong && !strings.ContainsAny(strings.Split(name, "=")[0], " \n") && !strings.HasPrefix(name, "-"):
		case len(word) == 2 && word[0] == '-' && (cmd.Flags().ShorthandLookup(word[1:]) != nil || !begun && (word == "-h" || word == "-v")):
		case len(word) > 1 && word[0] == '-':
			words[i], begun = dashedValue+word, true
		default:
			begun = true
		}
	}
	return words
}

func unshield(words []string) []string {
	for i, word := range words {
		words[i] = strings.TrimPrefix(word, dashedValue)
	}
	return words
}
