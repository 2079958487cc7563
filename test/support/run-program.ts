import { spawn } from "node:child_process"
import { once } from "node:events"
import { text } from "node:stream/consumers"

/** Like `spawnSync`, but the test's own servers and other children keep running meanwhile. */
export const runProgram = async (command, args, { input = "", ...options } = {}) => {
  const child = spawn(command, args, { timeout: 100_000, ...options })
  // A program may exit without reading its input.
  child.stdin.on("error", () => undefined).end(input)
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")])
  return { status, stdout, stderr }
}
