import { join } from "node:path"
import type { FixWriteBegan } from "../../events/fix-events.ts"
import { digest } from "../../events/ids.ts"
import { isGuard } from "../../projections/fixes/fix.ts"
import type { Edit } from "../claude-code/edits/edit.ts"
import { withoutRule } from "../claude-code/edits/rules.ts"
import { withoutEntries } from "../claude-code/edits/settings.ts"
import type { ProjectFile } from "./project-file.ts"

/** A change to one file, worked out and not yet written. */
export interface Plan extends Pick<FixWriteBegan, "action" | "change"> {
  readonly before: ProjectFile
  /** `undefined` removes the file. */
  readonly after: string | undefined
}

/** Empty for no file. */
export const textDigest = (text: string | undefined): string => (text === undefined ? "" : digest(text))

/** Fails if the text does not hold the change as it was added. */
export const withoutChange = (text: string | undefined, change: Plan["change"]): Edit => {
  const { project, file, added, paths, made } = change
  return isGuard(change)
    ? withoutEntries(join(project, file), text, added, made)
    : withoutRule(join(project, file), text, { text: added[0] ?? "", paths }, made)
}
