import { inFull, type ListedFinding } from "../../../projections/findings/listed.ts"
import { labelOf } from "../../../projections/queries/insights.ts"
import { ANSWERED, whereOf } from "../../views/finding.ts"
import { joined } from "../../views/words.ts"
import type { Screen } from "../reply.ts"
import type { Opened } from "../request.ts"
import { answerButtons, groupButtons } from "./answers.ts"
import { line, section, spaced } from "./blocks.ts"
import type { PaneContext } from "./context.ts"
import { conversationBlocks, evidenceBlocks, FINDINGS_A_PAGE } from "./evidence.ts"
import { backTo, shortDay, stepButtons } from "./lists.ts"

/**
 * One of the `peers` that `opened` lists, with its conversation. With no turns left in the log, the stored quotes are
 * the whole account.
 */
export const findingScreen = (
  context: PaneContext,
  listed: ListedFinding,
  opened: Opened,
  peers: ReadonlyArray<ListedFinding>,
): Screen => {
  const { conversation } = context
  const finding = inFull(listed, context.findings.load)
  const index = peers.findIndex(({ id }) => id === finding.id)
  const page = Math.floor(Math.max(0, index) / FINDINGS_A_PAGE)
  const list = opened.type === "answered" ? null : { ...opened, finding: undefined, page }
  const where = whereOf(finding)
  const standing = joined(finding.answer && ANSWERED[finding.answer], index >= 0 && `${index + 1} of ${peers.length}`)
  return {
    id: `finding ${finding.id}`,
    from: `finding ${finding.id}`,
    body: spaced([
      [
        line(finding.headline, "bold"),
        line(joined(labelOf(finding), finding.minor && "minor"), "dim", { mark: standing }),
        line(joined(where.project, shortDay(context, finding.at), where.session), "dim"),
      ],
      evidenceBlocks(finding, conversation.length > 0),
      section("Conversation", conversationBlocks(conversation)),
    ]),
    buttons: [
      backTo(list),
      ...answerButtons(finding.id, finding.answer !== undefined, list),
      ...groupButtons(listed, opened.type === "problem" && peers.length > 1, list),
      ...stepButtons(peers, index, ({ id }) => ({ ...opened, finding: id })),
    ],
  }
}
