import type { Kind } from "../../events/kinds.ts"
import type { Finding } from "../findings/merge.ts"

const KIND_RULES: Readonly<Partial<Record<Kind, string>>> = {
  edit_retry:
    "Before editing, read the file again if it may have changed, and copy the text to replace from that read, with enough lines around it to match exactly once.",
}

/** The one fixed rule that suits a kind of finding in any project, if there is one. */
export const kindRule = ({ kind, reasons }: Pick<Finding, "kind" | "reasons">): string | undefined =>
  // Claude Code already enforces reading first.
  reasons?.every((reason) => reason === "not_read") ? undefined : KIND_RULES[kind]
