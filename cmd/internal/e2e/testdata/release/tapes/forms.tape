Output docs/demos/forms.gif
Source setup.tape

Hide
Type@0 "cic" Enter
Wait+Screen /No tabs in the group/
Type@0 "oshop.localhost:8421/stock" Enter
Wait+Screen /✓ Opened/
Type "3"
Wait+Screen /read_page/
Caption "Every tool of the bridge, with its arguments explained"
Show
Sleep 1.5s
Type "/navigate"
Sleep 1.5s

Caption "Enter opens a form made from its schema, beside the exact JSON"
Enter
Sleep 1.5s
Type@45ms "http://shop.localhost:8421/"
Sleep 1s
Enter
Wait+Screen /Teapot Supply/
Sleep 1.5s

Caption "The current tab is filled in, and only what you set is sent"
Escape 2
Type "/computer"
Sleep 500ms
Enter
Sleep 1.5s
Type@150ms "scre"
Sleep 1s
Enter
Wait+Screen /computer · ok/
Wait+Screen /▀▀▀▀/
Sleep 3s
