Output docs/demos/cockpit.gif
Source setup.tape
Source open-tabs.tape

# Every tab here is made up, so none needs masking.
Type@0 "cic --no-mask" Enter
Wait+Screen /No tabs in the group/
# The list comes from disk, which still has the tabs in the group for a moment.
Wait+Screen /inbox +│\n.*guide +│\n.*stock +│\n.*order +│/
Caption "Every open tab, beside the group that cic may drive"
Show
Sleep 2.5s
Type "/order"
Sleep 600ms
Tab
Caption "Press a to adopt a tab as it is: no reload, nothing lost"
Sleep 700ms
Type "a"
Wait+Screen /Adopted/
Sleep 1.8s

Caption "The page as an outline: type to find, Enter to act"
Type "2"
Wait+Screen /For Ada/
Sleep 2.5s
Type "/blend" Enter
Sleep 700ms
Type "ool" Enter
Wait+Screen /Oolong ▾/
Sleep 700ms
Type "/gift" Enter
Wait+Screen /\[x\] Gift wrap/
Sleep 900ms
Caption "Or press f, and then an element's label"
Type "f"
Wait+Screen /LABELS/
Sleep 2s
Type "l"
Wait+Screen /Your tin will read: For Ada/
Sleep 1.8s

Caption "Every call is in the log, to edit, repeat or export"
Type "4"
Wait+Screen /form_input/
Sleep 1s
Up@600ms 3
Sleep 2.5s
