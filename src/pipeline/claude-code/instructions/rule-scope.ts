import { FRONT_MATTER } from "./markdown.ts"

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
