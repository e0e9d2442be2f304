Output docs/demos/adopting.gif
Source setup.tape
Source open-tabs.tape

Type@0 "cic" Enter
Wait+Screen /No tabs in the group/
Wait+Screen /Open tabs \(5\)/
Caption "In a recording, the tabs outside the group are masked"
Show
Sleep 2.5s
Caption "Press M to show them"
Type "M"
Wait+Screen /Order form/
Sleep 1.5s

Caption "Find the half-filled order, and press a to adopt it"
Type "/order"
Sleep 600ms
Tab
Sleep 1s
Type "a"
Wait+Screen /Adopted “Order form”/
Sleep 2s

Caption "It was not reloaded: what was typed into it is still there"
Type "2"
Wait+Screen /For Ada/
Sleep 3s

Caption "Press d to put it back where it was"
Type "1"
Sleep 1s
Type "d"
Wait+Screen /Released Order form/
Wait+Screen /order +│\n/
Sleep 2s
