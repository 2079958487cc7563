// Preloaded into `vibesenpai fix`, which then sends itself HALT's `signal` just ahead of one `step` of its write.
const fs = require("node:fs")

const { step, signal, haltedFile } = JSON.parse(process.env.HALT)
const { writeFileSync } = fs

const STEPS = {
  "logging the intent": ["writeSync", '"FixWriteBegan"'],
  "making the draft": ["mkdirSync", ".vibesenpai-fix-"],
  "filling the draft": ["openSync", ".vibesenpai-fix-"],
  "the rename": ["renameSync", ".vibesenpai-fix-"],
  "removing the draft": ["rmSync", ".vibesenpai-fix-"],
  "logging the end": ["writeSync", '"FixWriteEnded"'],
  "logging the file": ["writeSync", '"AgentFile'],
}

const [call, mark] = STEPS[step]
const original = fs[call]
fs[call] = (...args) => {
  if (args.some((arg) => String(arg).includes(mark))) {
    fs[call] = original
    if (signal === "EROFS") throw Object.assign(new Error("read-only file system"), { code: signal })
    writeFileSync(haltedFile, "")
    process.kill(process.pid, signal)
  }
  return original(...args)
}
