import { spawn } from "node:child_process"
import { once } from "node:events"
import { join } from "node:path"
import { buildSync } from "esbuild"
import { expect, it, onTestFinished } from "vitest"
import { scratchEnvironment } from "../../../scripts/scratch.mjs"
import { nodeDisk } from "../../../src/events/platform/disk.ts"
import { seeded } from "../../support/disks.ts"
import { openAs } from "../../support/logs.ts"
import { scratchFolder } from "../../support/machine.ts"

const WRITERS = 8
const LIVES = 3

it("reliability 5: with 8 processes racing and killed, each acknowledged commit is there once", async () => {
  const folder = scratchFolder()
  const env = scratchEnvironment(folder)
  const script = join(folder, "writer.cjs")
  buildSync({ entryPoints: ["test/support/racing-writer.ts"], outfile: script, bundle: true, platform: "node" })
  const random = seeded(5)

  const live = async (name) => {
    const child = spawn(process.execPath, [script, env.VIBESENPAI_HOME, name], {
      env,
      stdio: ["ignore", "pipe", "inherit"],
    })
    onTestFinished(() => void child.kill("SIGKILL"))
    const lifespan = 30 + random(120)
    let output = ""
    child.stdout.on("data", (chunk) => {
      output += chunk
      if (output.split("\n").length > lifespan) child.kill("SIGKILL")
    })
    expect((await once(child, "close"))[1]).toBe("SIGKILL")
    return output
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
  }
  const reports = []
  await Promise.all(
    Array.from({ length: WRITERS }, async (_, writer) => {
      for (let life = 0; life < LIVES; life++) reports.push(...(await live(`${writer}.${life}`)))
    }),
  )

  const log = openAs(nodeDisk, env.VIBESENPAI_HOME)
  const events = log.events()
  const keys = new Set(events.map(({ key }) => key))
  expect(keys.size).toBe(events.length)
  expect(reports.filter(({ key, won }) => keys.has(key) !== won)).toEqual([])
  for (const name of ["a", "b"]) {
    const versions = events.filter(({ stream }) => stream === name).map(({ version }) => version)
    expect(versions).toEqual(versions.map((_, index) => index + 1))
  }
  expect(log.verify().problems.filter(({ problem }) => problem !== "damaged")).toEqual([])
  // Without both, there was no race.
  expect(new Set(reports.map(({ won }) => won))).toEqual(new Set([true, false]))
})
