// A server of the official TypeScript SDK that speaks only protocol 2026-07-28: over stdio, or with "http" over a
// loopback port, whose URL it prints.
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { McpServer, acceptedContent, createMcpHandler, fromJsonSchema, inputRequired } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const say = (text) => ({ content: [{ type: "text", text }] });
const object = (properties, more) => ({ type: "object", properties, ...more });
const text = { type: "string" };

function teaShop() {
  const server = new McpServer({ name: "tea-shop", version: "1" });
  server.registerTool("ship-to", {
    description: "Ships tea. */ process.exit(9) /* `${1}`\u2028\n@ts-expect-error",
    inputSchema: fromJsonSchema(object({ region: { ...text, "x-mcp-header": "Region" }, 'odd"key': { enum: ['"; //', 1, null] } }, {
      oneOf: [object({ by: { const: "post" }, zip: text }, { required: ["by", "zip"] }), object({ by: { const: "locker" }, box: { type: "integer" } }, { required: ["by", "box"] })],
    })),
    outputSchema: fromJsonSchema(object({ route: { $ref: "#/$defs/stop" } }, {
      required: ["route"], $defs: { stop: object({ name: text, next: { type: "array", items: { $ref: "#/$defs/stop" } } }, { required: ["name", "next"] }) },
    })),
  }, ({ zip, box }) => ({ content: [], structuredContent: { route: { name: "depot", next: [{ name: zip ?? `box ${box}`, next: [] }] } } }));
  server.registerTool("then", { description: "@ts-expect-error" }, () => ({ ...say("sold out"), isError: true }));
  server.registerTool("crash", {}, () => process.exit(1));
  server.registerTool("greet", {}, (context) => {
    const answer = acceptedContent(context.mcpReq.inputResponses, "who");
    const who = inputRequired.elicit({ message: "Who is there?", requestedSchema: object({ name: text }, { required: ["name"] }) });
    return answer ? say(`Hello, ${answer.name}`) : inputRequired({ inputRequests: { who } });
  });
  server.registerResource("menu", "shop://menu", {}, (uri) => ({ contents: [{ uri: uri.href, text: "sencha and matcha" }] }));
  return server;
}

if (process.argv[2] === "http") {
  const handler = createMcpHandler(teaShop, { legacy: "reject" });
  const web = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const response = await handler.fetch(new Request(`http://127.0.0.1${incoming.url}`, { method, headers, body: method === "POST" ? incoming : null, duplex: "half" }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    Readable.from(response.body ?? []).pipe(outgoing);
  }).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${web.address().port}/mcp`));
} else {
  serveStdio(teaShop, { legacy: "reject" });
}
