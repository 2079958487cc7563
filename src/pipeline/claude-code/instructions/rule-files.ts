import { join } from "node:path"
import { entriesOf, realPathOf } from "./readable-files.ts"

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
    const realPath = realPathOf(folder.path)
    if (realPath === undefined || visited.has(realPath) || (folder.isLink && !mayLinkTo(realPath))) continue
    visited.add(realPath)
    for (const entry of entriesOf(folder.path)) {
      if (++entries > MAX_ENTRIES) return files
      const [path, isLink] = [join(folder.path, entry.name), entry.isSymbolicLink()]
      if (isLink || entry.isDirectory()) folders.push({ path, isLink })
      if (entry.name.endsWith(".md") && (!isLink || mayLinkTo(realPathOf(path) ?? path))) files.push(path)
    }
  }
  return files
}
