import { execFileSync, spawnSync } from "node:child_process"
import { join } from "node:path"
import { onTestFinished } from "vitest"
import { eventually } from "../../support/eventually.ts"
import { scratchFolder } from "../../support/machine.ts"
import { killed } from "../../support/processes.ts"

const holds = (screen, wanted) => (typeof wanted === "string" ? screen.includes(wanted) : wanted.test(screen))

/** Runs a program in a terminal, on a tmux server of its own that ends with the test. */
export const openTerminal = (argv, { cwd, env, columns = 170, rows = 50 }) => {
  const server = ["-u", "-S", join(scratchFolder("tmux-"), "socket"), "-f", "/dev/null"]
  const tmux = (...args) => execFileSync("tmux", [...server, ...args], { env, encoding: "utf8" })
  const size = (x, y) => ["-x", String(x), "-y", String(y)]
  // Claude Code draws differently once it knows that it is inside tmux.
  const plainly = ["env", "-u", "TMUX", "-u", "TMUX_PANE", "-u", "TERM_PROGRAM", `TERM=${env.TERM}`]
  tmux("new-session", "-d", ...size(columns, rows), "-c", cwd, ...plainly, ...argv, ";", "set", "remain-on-exit", "on")
  const pid = Number(tmux("display-message", "-p", "#{pane_pid}"))
  // Given a hang-up, Claude Code would still be saving its state while the scratch home is removed.
  onTestFinished(async () => {
    await killed(pid)
    spawnSync("tmux", [...server, "kill-server"], { env })
  })

  const screen = ({ colours = false } = {}) => tmux("capture-pane", "-p", ...(colours ? ["-e", "-N"] : []))
  const waitUntil = (isReady, what, timeout) =>
    eventually(
      () => {
        const shown = screen()
        return isReady(shown) && shown
      },
      () => `${what}. The screen:\n${screen()}`,
      timeout,
    )
  const press = (...keys) => void tmux("send-keys", ...keys)
  const type = (text) => press("-H", ...[...Buffer.from(text)].map((byte) => byte.toString(16)))

  return {
    screen,
    /** Keys by their tmux names: "Enter", "Escape", "Down", "C-x". */
    press,
    type,
    resize: (x, y) => void tmux("resize-window", ...size(x, y)),
    /** Gives the screen once it holds the text or matches the pattern. */
    waitFor: (wanted, timeout?) => waitUntil((shown) => holds(shown, wanted), `${wanted} to appear`, timeout),
    waitForGone: (wanted, timeout?) => waitUntil((shown) => !holds(shown, wanted), `${wanted} to go`, timeout),
    waitForExit: () =>
      waitUntil(() => tmux("display-message", "-p", "#{pane_dead}").trim() === "1", "the program to exit"),
    /** Types a line and submits it. Enter waits for the echo, or it would be taken as part of a paste. */
    send: async (line) => {
      const echoes = (shown) => shown.replace(/\s/g, "").split(line.replace(/\s/g, "").slice(-20)).length
      const before = echoes(screen())
      type(line)
      await waitUntil((shown) => echoes(shown) > before, `the echo of ${line}`)
      press("Enter")
    },
    /** Left-clicks where the text is first drawn. */
    click: async (text) => {
      const lines = (await waitUntil((shown) => shown.includes(text), `${text} to appear`)).split("\n")
      const row = lines.findIndex((line) => line.includes(text))
      const place = `${[...lines[row].split(text)[0]].length + 1};${row + 1}`
      type(`\x1b[<0;${place}M\x1b[<0;${place}m`)
    },
  }
}
