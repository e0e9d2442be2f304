# Shared by the tapes that use real applications. It needs CIC_BRIDGE=private, and in GITEA and MANUAL the addresses
# that `go run -tags apps ./cmd/internal/fixtures/apps/serve` prints.
Require cic
Set Title "cic"
Set WaitTimeout 40s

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
Type "d" Wait+Screen /Group \(17\)/
Type "d" Wait+Screen /Group \(16\)/
Type "d" Wait+Screen /Group \(15\)/
Type "d" Wait+Screen /Group \(14\)/
Type "d" Wait+Screen /Group \(13\)/
Type "d" Wait+Screen /Group \(12\)/
Type "d" Wait+Screen /Group \(11\)/
Type "d" Wait+Screen /Group \(10\)/
Type "d" Wait+Screen /Group \(9\)/
Type "d" Wait+Screen /Group \(8\)/
Type "d" Wait+Screen /Group \(7\)/
Type "d" Wait+Screen /Group \(6\)/
Type "d" Wait+Screen /Group \(5\)/
Type "d" Wait+Screen /Group \(4\)/
Type "d" Wait+Screen /Group \(3\)/
Type "d" Wait+Screen /Group \(2\)/
Type "d" Wait+Screen /Group \(1\)/
Type "d" Wait+Screen /Group \(0\)/
Type "q" Wait
Type@0 "cic --no-mask" Enter
Wait+Screen /No tabs in the group(.|\n)*live/
Wait+Still
