Output docs/demos/browsing.gif
Source setup.tape

Hide
Type@0 "cic" Enter
Wait+Screen /No tabs in the group/
Caption "Press o to open a page"
Show
Sleep 1s
Type "o"
Type@45ms "shop.localhost:8421/login" Enter
Wait+Screen /✓ Opened/
Sleep 500ms

Caption "Type to find an element, and Enter to act on it"
Type "2"
Wait+Screen /Username +\[/
Sleep 1.5s
Type "/user" Enter
Sleep 400ms
Type "ada" Enter
Wait+Screen /\[ada_/
Sleep 600ms
Caption "A password stays off the screen, the log and the recording"
Type "/pass" Enter
Sleep 400ms
Type "hunter2"
Sleep 600ms
Enter
Wait+Screen /Password +\[•+_/
Sleep 600ms
Type "/continue" Enter
Wait+Screen /Signed in as ada/
Sleep 1.5s

Caption "The outline and the picture follow the page as it changes"
Type "/stock" Enter
Wait+Screen /Check stock/
Sleep 1s
Type "/tea" Enter
Sleep 400ms
Type "assam" Enter
Wait+Screen /\[assam_/
Type "/check" Enter
Wait+Screen /12 tins of assam/
Sleep 1.5s

Caption "Press n for the network, and c for the console"
Type "n"
Wait+Screen /api\/stock/
Sleep 2s
Type "c"
Wait+Screen /checking assam/
Sleep 2s
