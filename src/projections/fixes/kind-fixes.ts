import type { Kind } from "../../events/kinds.ts"
import type { Finding } from "../findings/merge.ts"

const KIND_RULES: Readonly<Partial<Record<Kind, string>>> = {
  constraint_violation:
    "What I ask for or rule out holds until I lift it. Check each change against it, and if you cannot keep to it, stop and ask instead of working around it.",
  misread_intent:
    "If a request can be read in ways that lead to different work, say in one line which you take before you start, and ask when a wrong guess would be costly to undo.",
  inaccurate_self_report:
    "Call work done, fixed or passing only after a check that shows it. Say what you ran, and name whatever you skipped or did not verify.",
  overreach:
    "Change only what I asked for. If you see more that is worth doing, list it at the end and wait for a yes.",
  wrong_diagnosis:
    "Call a cause a hypothesis until you have reproduced it or seen it in the code or logs, and say what is still unchecked.",
  faulty_implementation:
    "Before handing over a change, run the code that you changed, and search for the callers, copies and docs that must change with it.",
  execution_error:
    "Before running a command that you have not yet seen work in this project, check its scripts, its docs or --help.",
  edit_retry:
    "Before editing, read the file again if it may have changed, and copy the text to replace from that read, with enough lines around it to match exactly once.",
}

/** The one fixed rule that suits a kind of finding in any project, if there is one. */
export const kindRule = ({ kind, reasons }: Pick<Finding, "kind" | "reasons">): string | undefined =>
  // Claude Code already enforces reading first.
  reasons?.every((reason) => reason === "not_read") ? undefined : KIND_RULES[kind]
