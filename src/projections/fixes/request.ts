import { applyMarker } from "../../events/markers.ts"
import { fenced } from "../code-fence.ts"
import { type Change, type FixSummary, isGuard } from "./fix.ts"

/** What a rule adds to its file: one line, or the whole of a scoped rule's own file. */
export const ruleLines = ({ text, paths }: Pick<Change, "text" | "paths">): ReadonlyArray<string> => [
  ...(paths.length > 0 ? ["---", "paths:", ...paths.map((glob) => `  - ${JSON.stringify(glob)}`), "---", ""] : []),
  `- ${text}`,
]

const stepOf = (fix: FixSummary): string => {
  const path = `${fix.project.replace(/[\\/]$/, "")}/${fix.file}`
  const file = /^[\w./\\:-]+$/.test(path) ? path : JSON.stringify(path)
  const [ask, lines] = isGuard(fix)
    ? [
        `Add to the permissions.ask array in ${file}:`,
        [(fix.missing.length > 0 ? fix.missing : fix.entries).map((entry) => JSON.stringify(entry)).join(", ")],
      ]
    : [
        fix.type === "rule"
          ? `Add this line to the end of ${file}:`
          : `${fix.missing.length > 0 ? "Replace all of" : "Create"} ${file} with:`,
        ruleLines(fix),
      ]
  return [ask, fenced(lines.join("\n")), applyMarker(fix.id)].join("\n")
}

/** What Apply drafts into the prompt box, for one fix or several. Those without Apply are left out; none gives "". */
export const applyRequest = (fixes: ReadonlyArray<FixSummary>): string => {
  const steps = [...new Map(fixes.filter(({ canApply }) => canApply).map((fix) => [fix.id, stepOf(fix)])).values()]
  if (steps.length === 0) return ""
  const what = steps.length === 1 ? "this change" : `these ${steps.length} changes`
  const opening = `Make ${what} exactly as written, and nothing else. Create a file if it is missing, and keep what it already holds.`
  return [opening, ...steps].join("\n\n")
}
