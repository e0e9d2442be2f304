// A client of the official TypeScript SDK, held to protocol 2026-07-28, in front of `cic serve`.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
await client.connect(new StdioClientTransport({ command: "cic", args: ["serve", ...process.argv.slice(2)], env: process.env }));
const { tools } = await client.listTools();
const result = await client.callTool({ name: "get-sum", arguments: { a: 2, b: 40 } });
console.log(client.getNegotiatedProtocolVersion(), client.getServerVersion().name, tools[0].name, result.content[0].text);
await client.close();
