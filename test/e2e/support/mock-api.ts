import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { createServer } from "node:http"
import { text } from "node:stream/consumers"
import { onTestFinished } from "vitest"

const ERRORS = { 400: "invalid_request", 401: "authentication", 429: "rate_limit", 529: "overloaded" }
const USAGE = { input_tokens: 120, output_tokens: 30, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 }

/** A reply in which the model calls one tool. */
export const toolCall = (name, input) => [{ type: "tool_use", name, input }]

/** The text of a message's content or of a system prompt, without tool calls and results. */
export const textOf = (content = "") =>
  typeof content === "string" ? content : content.flatMap((block) => block.text ?? []).join("\n")

const uniqueId = (prefix) => `${prefix}_${randomUUID().replaceAll("-", "")}`

const messageOf = (model, { content, ...fields }) => {
  const blocks = (typeof content === "string" ? [{ type: "text", text: content }] : content).map((block) =>
    block.type === "tool_use" ? { id: uniqueId("toolu"), ...block } : block,
  )
  const stop_reason = blocks.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn"
  const identity = { id: uniqueId("msg"), type: "message", role: "assistant", model }
  return { ...identity, content: blocks, stop_reason, stop_sequence: null, usage: USAGE, ...fields }
}

const blockEvents = (block, index) => {
  const [emptied, delta] =
    block.type === "tool_use"
      ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
      : [{ text: "" }, { type: "text_delta", text: block.text }]
  return [
    { type: "content_block_start", index, content_block: { ...block, ...emptied } },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ]
}

const eventStream = (message, edit) =>
  edit([
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...message.content.flatMap(blockEvents),
    { type: "message_delta", delta: { stop_reason: message.stop_reason, stop_sequence: null }, usage: message.usage },
    { type: "message_stop" },
  ])
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join("")

/** Replies are chosen by content, since an interactive session also makes side requests at times of its own. */
const scriptedReply = (scripts, { messages }) => {
  for (let at = messages.length - 1; at >= 0; at -= 1) {
    if (messages[at].role === "assistant") continue
    const script = scripts.findLast(({ phrase }) => textOf(messages[at].content).includes(phrase))
    if (script) return script.replies[messages.slice(at).filter(({ role }) => role === "assistant").length]
  }
}

/**
 * A Messages API on loopback, streaming or not as asked, closed when the test ends.
 * A reply is text, a list of content blocks, `{ status, message?, headers? }`,
 * `{ content, model?, usage?, stop_reason?, headers?, editStream? }`, where `editStream` changes the list of events,
 * or a function of the request's body that gives one, at once or as a promise. Unscripted requests get "OK."
 */
export const mockApi = async () => {
  const requests = []
  const scripts = []
  const rules = []

  const replyTo = async (body) => {
    const chosen = rules.findLast(({ matches }) => matches(body))?.reply ?? scriptedReply(scripts, body) ?? "OK."
    const reply = typeof chosen === "function" ? await chosen(body) : chosen
    return typeof reply === "string" || Array.isArray(reply) ? { content: reply } : reply
  }

  const server = createServer(async (request, response) => {
    const send = (status, json, headers = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(json))
    const refuse = ({ status, message = `Scripted ${status}`, headers }) =>
      send(status, { type: "error", error: { type: `${ERRORS[status] ?? "api"}_error`, message } }, headers)

    // A client that is killed mid-request sent nothing.
    const raw = await text(request).catch(() => "")
    const [path] = request.url.split("?")
    if (raw === "") return refuse({ status: 404 })
    const body = JSON.parse(raw)
    requests.push({ path, headers: request.headers, raw, body })
    if (path === "/v1/messages/count_tokens") return send(200, { input_tokens: Math.ceil(raw.length / 4) })
    if (path !== "/v1/messages") return refuse({ status: 404 })

    const reply = await replyTo(body)
    if (reply.status) return refuse(reply)
    const { headers, editStream = (events) => events, ...fields } = reply
    const message = messageOf(body.model, fields)
    if (!body.stream) return send(200, message, headers)
    response.writeHead(200, { "content-type": "text/event-stream", ...headers }).end(eventStream(message, editStream))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void server.close().closeAllConnections())

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Every request that had a body, oldest first: `{ path, headers, raw, body }`. */
    requests,
    /** All that was ever sent, as one text. */
    received: () => requests.map(({ raw }) => raw).join("\n"),
    /** After a prompt that holds `phrase`, the agent gives these replies in turn. */
    script: (phrase, ...replies) => void scripts.push({ phrase, replies }),
    /** Answers every request whose body `matches`, ahead of any script. The newest rule wins. */
    when: (matches, reply) => void rules.push({ matches, reply }),
  }
}
