// Runs in an isolated world. The browser's own events have a schema's properties sorted by name, and leave out what a
// frame declared before the debugger came.

/** @typedef {{name: string, description: string, inputSchema?: object | string, annotations?: Record<string, boolean>, window: Window}} DeclaredTool */

/** @returns {Promise<string>} The JSON of this document's own tools. */
async function declaredTools() {
  /** @type {DeclaredTool[]} */
  const all = await Reflect.get(document, "modelContext").getTools();
  const own = all.filter((tool) => tool.window === window);
  return JSON.stringify(own.map(({ name, description, inputSchema, annotations }) => ({
    name,
    description,
    inputSchema: typeof inputSchema === "string" ? JSON.parse(inputSchema) : inputSchema,
    annotations: { readOnly: annotations?.readOnlyHint, consequential: annotations?.consequentialHint },
  })));
}
