// The yardstick: one thread that reads the given folders' transcripts and only parses each line.
const { closeSync, openSync, readdirSync, readSync } = require("node:fs")
const { join } = require("node:path")

let buffer = Buffer.allocUnsafe(1 << 20)
let rows = 0

const parse = (start, end) => {
  try {
    JSON.parse(buffer.toString("utf8", start, end))
    rows += 1
  } catch {
    // Real transcripts hold a few lines that are not JSON.
  }
}

const parseLines = (file) => {
  let held = 0
  for (;;) {
    if (held === buffer.length) buffer = Buffer.concat([buffer], buffer.length * 2)
    const got = readSync(file, buffer, held, buffer.length - held, null)
    if (got === 0) return held > 0 && parse(0, held)
    const chunk = buffer.subarray(0, held + got)
    let start = 0
    for (let end = chunk.indexOf(10, held); end >= 0; end = chunk.indexOf(10, start)) {
      parse(start, end)
      start = end + 1
    }
    held = chunk.copy(buffer, 0, start)
  }
}

for (const folder of process.argv.slice(2)) {
  for (const name of readdirSync(folder, { recursive: true })) {
    if (!name.endsWith(".jsonl")) continue
    const file = openSync(join(folder, name), "r")
    parseLines(file)
    closeSync(file)
  }
}
console.log(rows)
