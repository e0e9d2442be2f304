/** One block of a result. */
export interface Content {
  type: string;
  text?: string;
  /** Base64. */
  data?: string;
  mimeType?: string;
  uri?: string;
  resource?: { uri: string; mimeType?: string; text?: string; blob?: string };
}

/** What a tool returns. */
export interface Result {
  content: Content[];
  structuredContent?: unknown;
}

/** What a tool returns that declares its output. */
export interface StructuredResult<Output> extends Result {
  structuredContent: Output;
}

/** How a call failed. Only "transport" is safe to retry; after "unknown_outcome" the tool may have run. */
export type FailureKind = "tool_error" | "unknown_outcome" | "transport" | "usage";

export class CallError extends Error {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string) {
    super(message);
    Object.setPrototypeOf(this, CallError.prototype); // for instanceof, when compiled to ES5
    this.name = "CallError";
    this.kind = kind;
  }
}

export interface CallOptions {
  /** In seconds. */
  timeout?: number;
}

export interface ConnectOptions {
  /** The program to run, if it is not `cic` on PATH. */
  cic?: string;
  /** The flags that choose the bridge, in place of those that this file was written with. */
  flags?: string[];
  cwd?: string;
  /** The whole environment, in place of this process's. */
  env?: Record<string, string | undefined>;
}

/** Joins a result's text parts. */
export function textOf(result: Result): string {
  return result.content.filter((part) => part.type === "text").map((part) => part.text).join("\n");
}

// The little of Node that is used, so that this file compiles without @types/node.
interface Child {
  stdin: { write(text: string): void; end(): void; on(event: "error", listener: () => void): void };
  stdout: { setEncoding(name: string): void; on(event: "data", listener: (text: string) => void): void };
  on(event: "error", listener: (error: Error) => void): void;
  on(event: "close", listener: (code: number | null) => void): void;
}

interface Session {
  call<R extends Result>(tool: string, input: unknown, options?: CallOptions): Promise<R>;
  close(): Promise<void>;
}

async function startSession(options: ConnectOptions): Promise<Session> {
  const node: { spawn(program: string, args: string[], options: object): Child } = await import("node:child_process" as string);
  const child = node.spawn(options.cic ?? "cic", ["session", "--jsonl"].concat(options.flags ?? bridgeFlags), {
    cwd: options.cwd,
    env: options.env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  // cic answers each line with one record, in order.
  const waiting: { resolve(result: Result): void; reject(error: CallError): void }[] = [];
  let ended: CallError | undefined;
  let unfinished = "";
  let lastId = 0;

  function end(forWaiting: CallError, reason: string): void {
    ended = ended ?? new CallError("transport", `nothing was sent: ${reason}`);
    waiting.splice(0).forEach((call) => call.reject(forWaiting));
  }

  function take(line: string): void {
    const record: { result?: Partial<Result>; kind: FailureKind; message: string } = JSON.parse(line);
    const call = waiting.shift();
    if (record.result) {
      call?.resolve({ ...record.result, content: record.result.content ?? [] });
      return;
    }
    call?.reject(new CallError(record.kind, record.message));
    if (record.kind === "unknown_outcome" || record.kind === "transport") {
      end(new CallError("transport", "nothing was sent: an earlier failure ended the session"), record.message);
    }
  }

  child.stdout.setEncoding("utf8");
  child.stdout.on("data", (text) => {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    lines.forEach(take);
  });
  child.stdin.on("error", () => {}); // "close" tells why
  child.on("error", (error) => end(new CallError("transport", error.message), error.message));
  const closed = new Promise<void>((resolve) => {
    child.on("close", (code) => {
      const reason = `cic has ended (exit ${code})`;
      end(new CallError(code === 64 ? "usage" : "unknown_outcome", reason), reason);
      resolve();
    });
  });

  return {
    call: <R extends Result>(tool: string, input: unknown, callOptions: CallOptions = {}) =>
      new Promise<R>((resolve, reject) => {
        if (ended) throw ended;
        const line = JSON.stringify({ id: ++lastId, tool, arguments: input, timeout: callOptions.timeout });
        waiting.push({ resolve: (result) => resolve(result as R), reject });
        child.stdin.write(line + "\n");
      }),
    close: () => {
      ended = ended ?? new CallError("transport", "nothing was sent: the client is closed");
      child.stdin.end();
      return closed;
    },
  };
}
