import { join } from "node:path"
import { entriesAt, realPathAt } from "../../../events/platform/files.ts"
import { FRONT_MATTER } from "./markdown.ts"

/** A link can lead to a whole disk. */
const MAX_ENTRIES = 5000

/** The Markdown files in a rules folder and below it, nearest first. Links are followed, to each real folder once. */
export const ruleFilesIn = (rules: string, mayLinkTo: (realPath: string) => boolean): ReadonlyArray<string> => {
  const files: Array<string> = []
  const folders = [{ path: rules, isLink: true }]
  const visited = new Set<string>()
  let entries = 0
  // The loop reaches the folders that are added to it.
  for (const folder of folders) {
    const realPath = realPathAt(folder.path)
    if (realPath === undefined || visited.has(realPath) || (folder.isLink && !mayLinkTo(realPath))) continue
    visited.add(realPath)
    for (const entry of entriesAt(folder.path)) {
      if (++entries > MAX_ENTRIES) return files
      const [path, isLink] = [join(folder.path, entry.name), entry.isSymbolicLink()]
      if (isLink || entry.isDirectory()) folders.push({ path, isLink })
      if (entry.name.endsWith(".md") && (!isLink || mayLinkTo(realPathAt(path) ?? path))) files.push(path)
    }
  }
  return files
}

const MAX_GLOBS = 50
const MAX_FRONT_MATTER = 20_000

/** The key's value, with the indented lines and list items under it. */
const PATHS = /^paths[ \t]*:(.*(?:\n(?:[ \t#].*|- .*|\].*)?(?=\n))*)/m
/** A comma inside braces separates no globs. */
const GLOB = /(?:\{[^{}\n]*\}|[^,"'\n])+/g

/** The globs under `paths:` in a rule file's front matter: a YAML list, or a text with commas. */
export const ruleScope = (text: string): ReadonlyArray<string> => {
  const frontMatter = FRONT_MATTER.exec(text.slice(0, MAX_FRONT_MATTER).replace(/\r\n?/g, "\n"))?.[0] ?? ""
  const value = (PATHS.exec(frontMatter)?.[1] ?? "")
    .replace(/(?:^|[ \t])#.*|^[ \t]*- /gm, "")
    .trim()
    .replace(/^\[(.*)\]$/s, "$1")
  return Array.from(value.matchAll(GLOB), ([glob]) => glob.trim().replaceAll("\\\\", "\\"))
    .filter((glob) => glob !== "")
    .slice(0, MAX_GLOBS)
}
