// Package password holds the one rule by which Go code tells a password. The page agent has the same rule in passwords.js,
// and testdata/fields.json tests both.
package password

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	// stems count anywhere in a word, and words only whole.
	stems = "passw passphrase passcode kennwort contraseña wachtwoord lösenord hasło пароль 密码 密碼 パスワード 비밀번호"
	words = "pass passe pwd pw pin senha"
	// others make a name one of something about a password, or of another pass or pin.
	others = "hint length search find filter forgot forgotten email username policy strength question manager passwords " +
		"boarding season guest ticket map location postal"
	// A longer label is a sentence, which may speak of a password in passing.
	mostWords = 8
)

// Field reports whether a field holds a password. Its type is empty where a bridge does not tell. names are what the page
// calls it: its name, id, label and placeholder.
func Field(fieldType, autocomplete string, names ...string) bool {
	takesText := slices.Contains([]string{"", "text", "tel", "number"}, fieldType)
	declared := fieldType == "password" || strings.Contains(strings.ToLower(autocomplete), "password")
	return declared || takesText && slices.ContainsFunc(names, Name)
}

// Name reports whether a label, or the name of a field or a parameter, is that of a password.
func Name(name string) bool {
	found := false
	all, lists := wordsOf(name), vocabulary()
	for i, word := range all {
		if slices.Contains(lists.others, word) {
			return false
		}
		// A PIN code is also India's postcode.
		isPostcode := word == "pin" && i+1 < len(all) && all[i+1] == "code"
		hasStem := slices.ContainsFunc(lists.stems, func(stem string) bool { return strings.Contains(word, stem) })
		isWord := slices.Contains(lists.words, word) && !isPostcode
		found = found || hasStem || isWord
	}
	return found && len(all) <= mostWords
}

var vocabulary = sync.OnceValue(func() (lists struct{ stems, words, others []string }) {
	lists.stems, lists.words, lists.others = strings.Fields(stems), strings.Fields(words), strings.Fields(others)
	return lists
})

// wordsOf parts a name at all that is no letter, and between a small letter and a capital.
func wordsOf(name string) []string {
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
