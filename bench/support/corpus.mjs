import { execFileSync } from "node:child_process"
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"

const SETS = ["history", "labelled"]
const ID_ENDS = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{8})[\da-f]{4}|((?:msg|req|toolu)_\w{16})\w{4}/g

/** Gives every uuid, message id and call id the ending of copy number `copy`, so that no row counts as a fork's. */
export const withFreshIds = (text, copy) => text.replace(ID_ENDS, `$1$2${copy.toString(16).padStart(4, "0")}`)

/** Latin-1 carries any bytes through a string unchanged. */
export const readBytes = (path) => readFileSync(path, "latin1")

export const writeBytes = (path, text) => {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text, "latin1")
}

/** The transcripts under some `projects` folders. */
export const historyIn = (sources) => {
  const files = sources.flatMap((source) =>
    readdirSync(source, { recursive: true })
      .filter((name) => name.endsWith(".jsonl"))
      .sort()
      .map((name) => ({ name, path: join(source, name), size: statSync(join(source, name)).size })),
  )
  return { sources, files, bytes: files.reduce((sum, { size }) => sum + size, 0) }
}

const sourcesIn = (folder, scratch) => {
  const sets = SETS.flatMap((set) => {
    if (existsSync(join(folder, set, "projects"))) return [join(folder, set, "projects")]
    if (!existsSync(join(folder, `${set}.tar.xz`))) return []
    mkdirSync(scratch, { recursive: true })
    execFileSync("tar", ["-xJf", join(folder, `${set}.tar.xz`), "-C", scratch])
    return [join(scratch, set, "projects")]
  })
  return sets.length > 0 ? sets : [join(folder, "projects")].filter((source) => existsSync(source))
}

const once = (make) => {
  let made
  return () => {
    made ??= make()
    return made
  }
}

/** `history()` and `tenTimes()` each give `{ sources, files, bytes }`, and are built when first asked for. */
export const makeCorpus = (folder, scratch) => {
  const history = once(() => {
    const found = historyIn(sourcesIn(folder, scratch))
    if (found.files.length > 0) return found
    throw new Error(
      `there are no transcripts in ${folder}. Run \`npm run bench -- --corpus DIR\`, where DIR holds a copy of ` +
        "Claude Code's projects/ folder, or history/ and labelled/ with one each (packed as .tar.xz or not).",
    )
  })
  const tenTimes = once(() => {
    const source = join(scratch, "ten-times", "projects")
    for (const { name, path } of history().files) {
      const text = readBytes(path)
      for (let copy = 0; copy < 10; copy++) {
        writeBytes(join(source, `copy-${copy}${withFreshIds(name, copy)}`), withFreshIds(text, copy))
      }
    }
    return historyIn([source])
  })
  return { history, tenTimes }
}
