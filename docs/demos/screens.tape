# The pictures in docs/screens. It follows docs/first-steps.md.
Set Columns 104
Set Rows 28
Set TypingSpeed 20ms
Source gitea-tabs.tape
Show
Screenshot tabs.png

Type "/boil stops" Tab
Wait+Screen /1 found/
Type "a"
Wait+Screen /Adopted/
Escape
Wait+Still
Screenshot adopted.png

Type "2"
Wait+Screen /Seen twice/
Wait+Still
Screenshot page.png
Type "f"
Wait+Still
Screenshot labels.png
Escape

Type "/leave"
Wait+Screen /Enter edit/
Enter
Wait+Screen /EDIT/
Type "Fixed: it now boils to 100 degrees."
Wait+Still
Screenshot field.png
Enter
Wait+Screen /✓ Set/
Type "/close w"
Wait+Screen /Enter click/
Enter
Wait+Screen /closed this issue/

Type "3/navigate" Tab Escape
Wait+Still
Screenshot tools.png
Enter
Type "https://example.com"
Wait+Still
Screenshot form.png
Escape

Type "4k"
Wait+Still
Screenshot log.png

Type "1X"
Wait+Screen /duplicates\?/
Wait+Still
Screenshot duplicates.png
Type "y"
Wait+Screen /Closed 2 tabs/
Type "U"
Wait+Screen /Open tabs \(19\)/

Type "I"
Wait+Screen /Set up /
Wait+Still
Screenshot setup.png
Escape
