package tree

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"cic/session/browser/dom"
)

// paragraph is a frame with one paragraph, of runs that had these lengths when the agent wrote them.
func paragraph(text string, lengths ...int32) Wire[Frame] {
	frame := Frame{Strings: []string{"p", text}, Styles: []dom.Style{{Display: "block"}}, Ops: []int32{opOpen, 0, 0, opParagraph, 1}}
	for _, length := range lengths {
		frame.Ops = append(frame.Ops, opText, length)
	}
	frame.Ops = append(frame.Ops, opClose)
	return Wire[Frame]{Version: Version, Frames: []Frame{frame}, Owners: []int{0}}
}

func TestRunsSurviveWhatTheGuardReplaces(t *testing.T) {
	for want, wire := range map[string]Wire[Frame]{
		`["a😀" "bc"]`:                      paragraph("a😀bc", 3, 2),
		`["key " "{{secret:K}}" " link"]`:  paragraph("key {{secret:K}} link", 4, 3, 5),
		`["key [masked]" "" " link"]`:      paragraph("key [masked] link", 12, 10, 5),
		`["ab" "[masked]" "" "" " after"]`: paragraph("ab[masked] after", 2, 10, 10, 10, 6),
	} {
		root, err := Decode(wire)
		if err != nil {
			t.Fatal(err)
		}
		var runs []string
		for _, run := range root.Children {
			runs = append(runs, run.Text)
		}
		if strings.Join(runs, "") != wire.Frames[0].Strings[1] || fmt.Sprintf("%q", runs) != want {
			t.Errorf("got %q, want %s", runs, want)
		}
	}
}

func TestADamagedTreeIsRefused(t *testing.T) {
	for name, damage := range map[string]func(*Wire[Frame]){
		"another version":    func(w *Wire[Frame]) { w.Version++ },
		"no frame":           func(w *Wire[Frame]) { w.Frames, w.Owners = nil, nil },
		"an unknown owner":   func(w *Wire[Frame]) { w.Frames, w.Owners = append(w.Frames, Frame{}), []int{0, 7} },
		"an unknown code":    func(w *Wire[Frame]) { w.Frames[0].Ops[3] = 99 },
		"a missing string":   func(w *Wire[Frame]) { w.Frames[0].Strings = nil },
		"a missing operand":  func(w *Wire[Frame]) { w.Frames[0].Ops = w.Frames[0].Ops[:2] },
		"an unclosed root":   func(w *Wire[Frame]) { w.Frames[0].Ops = w.Frames[0].Ops[:3] },
		"one close too many": func(w *Wire[Frame]) { w.Frames[0].Ops = append(w.Frames[0].Ops, opClose) },
	} {
		wire := paragraph("text", 4)
		damage(&wire)
		if _, err := Decode(wire); err == nil {
			t.Errorf("a tree with %s was taken", name)
		}
	}
}

func TestOpsAreWholeNumbers(t *testing.T) {
	for text, want := range map[string]string{"[]": "[]", "[0, -12,\n1000000000 ]": "[0 -12 1000000000]", "[1.5]": "", `["1"]`: "", "[[1]]": "", "[99999999999]": ""} {
		var got ops
		err := json.Unmarshal([]byte(text), &got)
		if (err != nil) != (want == "") || err == nil && fmt.Sprint(got) != want {
			t.Errorf("%s gave %v, %v", text, got, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte{opOpen, 0, 0, opParagraph, 1, opText, 2, opOpen, 2, 0, opRef, 1, opState, 1, opDetails, 0, opLink, 1, 0, opClose, opText, 9, opClose}, "a😀 [masked]")
	f.Fuzz(func(t *testing.T, ops []byte, text string) {
		frame := Frame{Base: "http://localhost/", Strings: []string{"p", text, "iframe", ""}, Styles: make([]dom.Style, 1), Details: make([]dom.Details, 1)}
		for _, op := range ops {
			frame.Ops = append(frame.Ops, int32(int8(op)))
		}
		root, err := Decode(Wire[Frame]{Version: Version, Frames: []Frame{frame, {Failure: text}}, Owners: []int{0, 1}})
		if err != nil {
			return
		}
		for n := range root.All() {
			if n.Style == nil || n.Details == nil || n != root && n.Parent == nil {
				t.Fatalf("an incomplete node: %+v", n)
			}
		}
		Text(root)
		_, _ = Outline(root, 50, false)
		var unquoted string
		if quoted := appendQuoted(nil, text); json.Unmarshal(quoted, &unquoted) != nil || strings.Contains(string(quoted), "[ref_") {
			t.Fatalf("badly quoted: %s", quoted)
		}
	})
}
