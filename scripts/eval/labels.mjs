import { createHash } from "node:crypto"
import { readFileSync } from "node:fs"
import { basename, join } from "node:path"

export const HALVES = ["tune", "report"]

/** The paper's codes for its kinds. */
export const KINDS = {
  S1: "wrong_diagnosis",
  S2: "misread_intent",
  S3: "constraint_violation",
  S4: "overreach",
  S5: "faulty_implementation",
  S6: "execution_error",
  S7: "inaccurate_self_report",
}

export const readRows = (path) =>
  new TextDecoder()
    .decode(readFileSync(path))
    .split("\n")
    .flatMap((line, index) => {
      try {
        return line.trim() === "" ? [] : [JSON.parse(line)]
      } catch (error) {
        throw new Error(`${path}, line ${index + 1}: ${error.message}`)
      }
    })

const nameHash = ({ file }) => createHash("sha256").update(basename(file)).digest("hex")

/** Each session's file, and the kinds of all its episodes. */
export const readLabels = (folder, half) => {
  if (half !== undefined && !HALVES.includes(half)) throw new Error(`--half takes ${HALVES.join(" or ")}.`)
  // Dealt alternately in an order that no result can sway, so each half gets half of the labelled sessions.
  return readRows(join(folder, "labels.jsonl"))
    .map(({ file, episodes }) => ({ file, kinds: [...new Set(episodes.flat())].map((code) => KINDS[code] ?? "other") }))
    .sort((a, b) => Math.sign(a.kinds.length) - Math.sign(b.kinds.length) || (nameHash(a) < nameHash(b) ? -1 : 1))
    .filter((_, place) => half === undefined || HALVES[place % 2] === half)
}
