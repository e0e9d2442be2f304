import { javascript } from "@codemirror/lang-javascript";
import { EditorView, basicSetup } from "codemirror";

const view = new EditorView({
  doc: "function boil(water) {\n  // stop at the boiling point\n\n  return water.degrees >= 100;\n}",
  extensions: [basicSetup, javascript(), EditorView.contentAttributes.of({ "aria-label": "Code" })],
  parent: document.getElementById("editor"),
});
window.content = () => view.state.doc.toString();
