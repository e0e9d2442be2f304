package page

// shortcutKey is the modifier of a system's own shortcuts, as ParseChord names it.
func shortcutKey(goos string) string {
	if goos == "darwin" {
		return "cmd"
	}
	return "ctrl"
}

// editingCommands is what a shortcut does to text. On macOS the menu bar and the system carry these out, and no key
// sent to a page reaches them, so the event has to name the command. Cmd works on other systems too, and Ctrl on macOS,
// so that a script written for one runs on another.
func editingCommands(goos string, k key, held Modifiers) []string {
	mac, chord := goos == "darwin", held&^shift
	command := ""
	if chord == meta || mac && chord == ctrl {
		command = map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "Z": "redo"}[k.name]
	}
	if command != "" {
		return []string{command}
	}
	var moves, deletes map[string]string
	switch {
	case chord == meta:
		moves = map[string]string{
			"ArrowLeft": "moveToLeftEndOfLine", "ArrowRight": "moveToRightEndOfLine",
			"ArrowUp": "moveToBeginningOfDocument", "ArrowDown": "moveToEndOfDocument",
		}
		deletes = map[string]string{"Backspace": "deleteToBeginningOfLine", "Delete": "deleteToEndOfLine"}
	case mac && chord == 0:
		moves = map[string]string{"Home": "moveToLeftEndOfLine", "End": "moveToRightEndOfLine"}
	case mac && (chord == alt || chord == ctrl):
		moves = map[string]string{
			"ArrowLeft": "moveWordLeft", "ArrowRight": "moveWordRight",
			"ArrowUp": "moveToBeginningOfParagraph", "ArrowDown": "moveToEndOfParagraph",
			"Home": "moveToBeginningOfDocument", "End": "moveToEndOfDocument",
		}
		deletes = map[string]string{"Backspace": "deleteWordBackward", "Delete": "deleteWordForward"}
	}
	switch move := moves[k.name]; {
	case move != "" && held&shift != 0:
		return []string{move + "AndModifySelection"}
	case move != "":
		return []string{move}
	case deletes[k.name] != "":
		return []string{deletes[k.name]}
	}
	return []string{}
}
