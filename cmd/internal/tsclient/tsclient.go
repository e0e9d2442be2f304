// Package tsclient writes a typed TypeScript client for a server's tools, which calls them through `cic session --jsonl`.
package tsclient

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"cic/session"
	"cic/session/guard"
	"cic/session/schema"
)

//go:embed runtime.ts
var runtime string

const preface = `// Written by "cic schema --emit ts". Write it again when the server's tools change.
//
//   const client = await connect();
//   const result = await client.someTool({ ... });
//   await client.close();

/// <reference lib="es2020" />

const bridgeFlags: string[] = [%s];

`

const connect = `
/** Starts cic, which connects to the bridge. A failure to connect is the error of the first call. */
export async function connect(options: ConnectOptions = {}): Promise<Client> {
  const session = await startSession(options);
  return {
%s    close: session.close,
  };
}
`

// Source is the whole module. flags are those by which cic reaches the server.
func Source(tools []session.Tool, flags []string) string {
	var quotedFlags []string
	for _, flag := range flags {
		quotedFlags = append(quotedFlags, quote(flag))
	}
	// A method named then would make the client pass for a promise.
	methods := names{"close": true, "then": true, "constructor": true, "toString": true, "valueOf": true, "hasOwnProperty": true, "new": true}
	types := &typeWriter{names: names{}}
	var declared, defined strings.Builder
	for _, tool := range tools {
		method := methods.claim(identifier(tool.Name))
		typeName := strings.ToUpper(method[:1]) + method[1:]
		input := schema.Parse(tool.InputSchema)
		inputType, resultType := types.declare(typeName+"Input", input), "Result"
		if output := tool.OutputSchema(); output != nil {
			resultType = "StructuredResult<" + types.declare(typeName+"Output", schema.Parse(output)) + ">"
		}
		optional := ""
		if slices.ContainsFunc(input.Cases(), needsNothing) {
			optional = "?"
		}
		fmt.Fprintf(&declared, "%s  %s(input%s: %s, options?: CallOptions): Promise<%s>;\n", comment("  ", tool.Description), method, optional, inputType, resultType)
		fmt.Fprintf(&defined, "    %s: (input, callOptions) => session.call(%s, input, callOptions),\n", method, quote(tool.Name))
	}
	client := "export interface Client {\n" + declared.String() + "  /** Waits for the calls that were made, and ends cic. */\n  close(): Promise<void>;\n}\n"
	return fmt.Sprintf(preface, strings.Join(quotedFlags, ", ")) + types.out.String() + client + fmt.Sprintf(connect, &defined) + "\n" + runtime
}

func needsNothing(object *schema.Node) bool {
	return !slices.ContainsFunc(object.Properties, func(p schema.Property) bool { return p.Required })
}

// names holds those that are taken.
type names map[string]bool

func (n names) claim(wanted string) string {
	name := wanted
	for i := 2; n[name]; i++ {
		name = fmt.Sprint(wanted, i)
	}
	n[name] = true
	return name
}

func isWordRune(r rune) bool {
	return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// identifier writes a tool's name in camel case.
func identifier(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !isWordRune(r) })
	if len(words) == 0 || unicode.IsDigit(rune(words[0][0])) {
		words = slices.Insert(words, 0, "tool")
	}
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

func quote(text string) string { return escaped(string(schema.String(text))) }

// escaped spells out the characters of a JSON text that an editor would not show as they are.
func escaped(json string) string {
	var out strings.Builder
	for _, r := range json {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// comment keeps a server's text from ending the comment, and from passing for a tag or a directive to the compiler.
func comment(indent, text string) string {
	text = strings.NewReplacer("*/", `*\/`, "@", `\@`, "\u2028", "\n", "\u2029", "\n").Replace(strings.TrimSpace(guard.Text(text)))
	if text == "" {
		return ""
	}
	if !strings.Contains(text, "\n") {
		return indent + "/** " + text + " */\n"
	}
	out := indent + "/**\n"
	for line := range strings.Lines(text) {
		out += strings.TrimRight(indent+" * "+line, " \n") + "\n"
	}
	return out + indent + " */\n"
}
