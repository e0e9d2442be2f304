# The README's animation.
Output docs/demos/tour.gif
Set Columns 88
Set Rows 30
Set Browser right
Set ShowKeys true
Set TypingSpeed 60ms
Source gitea-tabs.tape

# With one tab adopted already, the first frame shows the browser.
Type@0 "/dashboard" Tab Type "a"
Wait+Screen /Adopted/
Escape Wait+Still
Type "q" Wait
Type@0 "cic --no-mask" Enter
Wait+Screen /Group \(1\)(.|\n)*live/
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
