import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { reasonOf } from "../base/user-error.ts";
import type { Context } from "../daemon/context.ts";
import { INSTRUCTIONS, McpTools, TOOLS } from "./mcp-tools.ts";

/** Serves until stdin ends. No server starts before the first call, so `initialize` waits for nothing. */
export async function serveMcp(version: string, context: Context): Promise<void> {
  const server = new Server({ name: "lspz", version }, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  const tools = new McpTools();
  // One call at a time, so that each sees the baseline that the one before left.
  let last: Promise<unknown> = Promise.resolve();
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) => {
    const result = last
      .then(() => {
        signal.throwIfAborted();
        return tools.call(params.name, params.arguments ?? {}, context, signal);
      })
      .catch((error) => ({ text: reasonOf(error), isError: true }))
      .then(({ text, isError }) => ({ content: [{ type: "text" as const, text }], ...(isError && { isError }) }));
    last = result;
    return result;
  });
  const ended = new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));
  const broken = new Promise((resolve) => process.stdout.on("error", resolve));
  await server.connect(new StdioServerTransport());
  // Calls that came before the end still get their answers.
  const drained = async (): Promise<void> => {
    await new Promise(setImmediate);
    await last;
    await new Promise(setImmediate);
    await new Promise((resolve) => process.stdout.write("", resolve));
  };
  await Promise.race([ended.then(drained), broken]);
  await context.close();
}
