package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The tests here tell ordinary text from the tokens and card numbers whose shapes it has.

var shapes = sync.OnceValue(func() (p struct{ words, name, issued, joinedBefore, joinedAfter *regexp.Regexp }) {
	p.words = regexp.MustCompile(`^[a-z]{2,15}(?:[-_/.][a-z]{1,15}\d?)+\.?$`)
	p.name = regexp.MustCompile(`^[A-Za-z_]+(?:\.[A-Za-z_]+)*\.?$`)
	// Visa, Mastercard, American Express, Diners, JCB, Mir, and the rest that start with 5 or 6.
	p.issued = regexp.MustCompile(`^(?:4\d{12}(?:\d{3}){0,2}|2[2-7]\d{14}|3[47]\d{13}|3[0689]\d{12}|35\d{14}|[56]\d{15}|62\d{15,17})$`)
	p.joinedBefore = regexp.MustCompile(`(?:(?:^|[^\pL.])\.|[[:xdigit:]]{4}-)$`)
	p.joinedAfter = regexp.MustCompile(`^(?:\.\d|-[[:xdigit:]]{4})`)
	return p
})

// isWords is true of sk-learn-compatible-models and npm_package_version.
func isWords(_, value, _ string) bool { return shapes().words.MatchString(value) }

// isCode is true of what follows the sign in `token = readToken()` and `password: form.password`.
func isCode(before, value, after string) bool {
	switch {
	case strings.HasSuffix(before, `"`):
		return false
	case strings.HasPrefix(after, "("):
		return true
	case !shapes().name.MatchString(value):
		return false
	}
	compound := strings.ContainsAny(value, "._") || value[1:] != strings.ToLower(value[1:])
	return compound && strings.HasSuffix(before, " ")
}

// isPlainNumber is true of a part of a fraction or of an id, and of a number that no issuer gives to a card.
func isPlainNumber(before, value, after string) bool {
	digits := strings.NewReplacer(" ", "", "-", "").Replace(value)
	if !passesLuhn(digits) || !shapes().issued.MatchString(digits) {
		return true
	}
	return shapes().joinedBefore.MatchString(before[max(0, len(before)-5):]) || shapes().joinedAfter.MatchString(after[:min(len(after), 5)])
}

// hasLongNumber looks for thirteen digits with nothing but spaces and hyphens between them.
func hasLongNumber(text string) bool {
	digits := 0
	for i := 0; i < len(text) && digits < 13; i++ {
		if text[i]-'0' <= 9 {
			digits++
		} else if text[i] != ' ' && text[i] != '-' {
			digits = 0
		}
	}
	return digits == 13
}

func passesLuhn(number string) bool {
	sum, double := 0, false
	for _, char := range slices.Backward([]byte(number)) {
		if digit := int(char - '0'); digit <= 9 {
			if double {
				digit = digit*2%10 + digit/5
			}
			sum, double = sum+digit, !double
		}
	}
	return sum%10 == 0
}
