# Unseen, this leaves the browser as a person might have it: some tabs open, and an order half filled in.
Hide
Type@0 "keep() { cic with-tab --keep-tab http://$1.localhost:8421/$2 javascript_tool action=javascript_exec text=${3:-0}; }" Enter
Wait
Type@0 `keep mail inbox; keep docs guide; keep shop stock; keep shop order "label.value='For\x20Ada'"` Enter
Wait

Type@0 "cic" Enter
Wait+Screen /Group \(4\)/
Type "d" Wait+Screen /Group \(3\)/
Type "d" Wait+Screen /Group \(2\)/
Type "d" Wait+Screen /Group \(1\)/
Type "d" Wait+Screen /No tabs in the group/
Type "q" Wait
