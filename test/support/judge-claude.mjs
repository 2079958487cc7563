// Stands in for `claude -p` with stream-json in and out: it answers control requests, asks the mock API once, and
// prints what Claude Code 2.1.358 prints for that reply. The end-to-end tests put the same faults through the real one.
import { existsSync, readFileSync, readlinkSync } from "node:fs"
import { createInterface } from "node:readline"

const args = process.argv.slice(2)
const option = (name) => args[args.indexOf(name) + 1]
const print = (line) => console.log(JSON.stringify(line))

// As Claude Code 2.1.250 does, it then needs a settings file that has a name, and does not wait for a message's end.
const isOld = process.env.STAND_IN_OLD === "1"
if (isOld && option("--settings").startsWith("/proc/") && !existsSync(readlinkSync(option("--settings")))) {
  console.error("Error: Settings file not found")
  process.exit(1)
}

const settings = JSON.parse(readFileSync(option("--settings"), "utf8"))
const env = { ...process.env, ...settings.env }

const CONTROL_RESPONSES = {
  get_settings: { effective: settings, applied: { model: option("--model") } },
  // The real client gets the limits from Anthropic's own address, which no test can reach.
  get_usage: JSON.parse(env.STAND_IN_USAGE ?? '{ "rate_limits_available": false, "rate_limits": null }'),
  apply_flag_settings: {},
}

const apiError = (result, fields) =>
  print({ type: "result", subtype: "success", is_error: true, terminal_reason: "api_error", result, ...fields })

const ask = async (content) => {
  if (env.STAND_IN_LOGGED_OUT) return apiError("Not logged in · Please run /login", { api_error: "no_credential" })
  const hasSchema = args.includes("--json-schema")
  const response = await fetch(`${env.ANTHROPIC_BASE_URL}/v1/messages`, {
    method: "POST",
    body: JSON.stringify({
      model: option("--model"),
      system: option("--system-prompt"),
      messages: [{ role: "user", content }],
      tools: hasSchema ? [{ name: "StructuredOutput", input_schema: JSON.parse(option("--json-schema")) }] : [],
      launch: { args, env, cwd: process.cwd(), pid: process.pid },
    }),
  })
  const message = await response.json()
  if (!response.ok)
    return apiError(`API Error: ${response.status} ${message.error.message}`, { api_error_status: response.status })
  const { stop_reason, usage } = message
  print({ type: "assistant", message: { ...message, stop_reason: null } })
  if (!isOld) print({ type: "stream_event", event: { type: "message_delta", delta: { stop_reason }, usage } })
  print({ type: "result", subtype: "error_max_budget_usd", is_error: true })
}

for await (const line of createInterface({ input: process.stdin })) {
  const { type, request_id, request, message } = JSON.parse(line)
  if (type === "user") await ask(message.content)
  else {
    const response = CONTROL_RESPONSES[request.subtype]
    print({ type: "control_response", response: { subtype: "success", request_id, response } })
  }
}
