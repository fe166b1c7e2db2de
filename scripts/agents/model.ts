/** A stand-in for a model, on loopback, in four wire formats. It plays a script, and keeps what it is sent. */

export type Move = { readonly tool: string; readonly input: object | string } | { readonly text: string };

type Events = (readonly [name: string | undefined, data: object | string])[];

function messages(move: Move, id: string): Events {
  const [block, delta] =
    "text" in move
      ? [
          { type: "text", text: "" },
          { type: "text_delta", text: move.text },
        ]
      : [
          { type: "tool_use", id: `toolu_${id}`, name: move.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(move.input) },
        ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model: "stand-in", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "text" in move ? "end_turn" : "tool_use" }, usage },
    { type: "message_stop" },
  ];
  return events.map((event) => [event.type, event]);
}

function responses(move: Move, id: string): Events {
  const item =
    "text" in move
      ? { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: move.text }] }
      : typeof move.input === "string"
        ? { type: "custom_tool_call", call_id: `call_${id}`, name: move.tool, input: move.input }
        : { type: "function_call", call_id: `call_${id}`, name: move.tool, arguments: JSON.stringify(move.input) };
  const events = [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ];
  return events.map((event) => [event.type, event]);
}

function gemini(move: Move): Events {
  const part = "text" in move ? { text: move.text } : { functionCall: { name: move.tool, args: move.input } };
  return [[undefined, { candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }]];
}

function chat(move: Move, id: string): Events {
  const call = "tool" in move && {
    index: 0,
    id: `call_${id}`,
    type: "function",
    function: { name: move.tool, arguments: JSON.stringify(move.input) },
  };
  const delta = { role: "assistant", ...("text" in move ? { content: move.text } : { tool_calls: [call] }) };
  const chunk = (choice: object): Events[number] => [
    undefined,
    { id, object: "chat.completion.chunk", created: 1, model: "stand-in", choices: [{ index: 0, ...choice }] },
  ];
  return [chunk({ delta }), chunk({ delta: {}, finish_reason: call ? "tool_calls" : "stop" }), [undefined, "[DONE]"]];
}

const FORMATS = {
  "/messages": messages,
  "/responses": responses,
  ":streamGenerateContent": gemini,
  "/chat/completions": chat,
};

export interface Model {
  readonly url: string;
  /** The body of each request that offered tools. The others are an agent's chores, such as naming the conversation. */
  readonly requests: readonly string[];
  stop(): Promise<void>;
}

/** `think` is awaited before each move, as a real model takes its time. */
export function startModel(script: readonly Move[], think: () => Promise<void>): Model {
  const requests: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 120,
    async fetch(request) {
      const body = await request.text();
      const [, format] =
        Object.entries(FORMATS).find(([ending]) => new URL(request.url).pathname.endsWith(ending)) ?? [];
      if (!format) return Response.json({});
      const isTurn = JSON.parse(body).tools?.length > 0;
      if (isTurn) await think();
      const move = (isTurn && script[requests.push(body) - 1]) || { text: "Done." };
      const lines = format(move, crypto.randomUUID().slice(0, 8)).map(
        ([name, data]) =>
          `${name ? `event: ${name}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`,
      );
      return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } });
    },
  });
  return { url: server.url.origin, requests, stop: () => server.stop(true) };
}
