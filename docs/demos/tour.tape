# The README's animation. It needs CIC_BRIDGE=private, and in GITEA and MANUAL the addresses of the applications that
# `go run -tags apps ./cmd/internal/apps/serve` starts.
Output docs/demos/tour.gif
Require cic
Set Columns 88
Set Rows 30
Set Title "cic"
Set Browser right
Set ShowKeys true
Set WaitTimeout 40s
Set TypingSpeed 60ms

# Unseen, this leaves the browser as a person might have it: signed in, with too many tabs open.
Hide
Type@0 "cic open $GITEA/user/login && cic fill Username $GITEA_USER && cic fill Password $GITEA_PASSWORD && cic press Enter" Enter
Wait
Type@0 "cic call resize_window width=900 height=920 tabId=$(cic open --id --tab gitea)" Enter
Wait
Type@0 "for page in json re csv heapq bisect enum json queue copy glob shutil re hmac; do cic open $MANUAL/library/$page.html; done" Enter
Wait
Type@0 "for page in /pulls /commits/branch/main /issues /issues/3; do cic open $GITEA/demo/kettle$page; done" Enter
Wait
# Every tab here is made up, so none needs masking.
Type@0 "cic --no-mask" Enter
Wait+Screen /Group \(18\)/
Type@400ms "dddddddddddddddddd"
Wait+Screen /No tabs in the group/
Type "q" Wait
Type@0 "cic --no-mask" Enter
Wait+Screen /No tabs in the group(.|\n)*live/
Wait+Still
Caption "Every tab that you have open"
Show
Sleep 1.3s

Caption "Find one, and adopt it, still signed in"
Type@70ms "/boil stops at"
Sleep 300ms
Tab@300ms
Type "a"
Wait+Screen /Adopted/
Sleep 600ms
Caption "Work in it from the keyboard. The browser follows"
Type "2"
Wait+Screen /physics|Leave a comment|Boil stops/
Sleep 1.8s
Type "/leave"
Wait+Screen /Enter edit/
Enter
Wait+Screen /EDIT/
Type@35ms "Fixed: it now boils to **100 degrees**." Enter
Wait+Screen /✓ Set/
Sleep 500ms
Type "/close w"
Wait+Screen /Enter click/
Sleep 400ms
Enter
Wait+Screen /Reopen Issue|closed this issue|Closed/
Sleep 2s
Type "g/code"
Wait+Screen /Enter follow/
Enter
Wait+Screen /Go to file/
Sleep 2s

Caption "Close the duplicates, and take it back with U"
Type "1X"
Wait+Screen /duplicates\?/
Sleep 1.5s
Type "y"
Wait+Screen /Closed 2 tabs/
Sleep 2s
