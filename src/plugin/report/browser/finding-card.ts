import { minorMark } from "../../views/minor.ts"
import { day, shortId } from "../../views/words.ts"
import type { ReportEvidence, ReportFinding, ReportFix } from "../report-data.ts"
import { conversation } from "./conversation.ts"
import { copyable } from "./copy.ts"
import { disclosure, el, facts, prose, rowTitle } from "./dom.ts"
import { fixDetails, fixStatus, proofOf } from "./fixes.ts"
import { report } from "./report.ts"

/** A long quotation is set smaller. A whole request is only begun here, as the conversation has the rest. */
const sizeOf = ({ length }: string): string => (length > 320 ? "long begun" : length > 160 ? "long" : "")

export const quotation = (words: string): HTMLElement =>
  el("blockquote", { class: sizeOf(words), dir: "auto" }, el("q", {}, words))

const drawEvidence = ({ caption, text, isCode }: ReportEvidence): HTMLElement =>
  el("div", {}, el("dt", {}, caption), el("dd", { class: isCode ? "code" : "", dir: "auto" }, text))

const quotesOf = ({ evidence }: ReportFinding): HTMLElement | false =>
  evidence.length > 0 && el("dl", { class: "evidence" }, ...evidence.map(drawEvidence))

export const conversationOf = ({ id, session, conversation: index }: ReportFinding): HTMLElement =>
  disclosure([rowTitle("Conversation")], () => [
    conversation(index),
    facts(`Session ${session}`, el("code", {}, `${report.showCommand} ${shortId(id)}`)),
  ])

/** A finding or prompt inside the card of its problem, which has already given the kind and the fix. */
export const evidenceCard = (finding: ReportFinding, problemTitle: string, withProject: boolean): HTMLElement => {
  const { isFinding, project, at, words, headline } = finding
  return el(
    "article",
    { class: "card occurrence", tabindex: "-1" },
    facts(minorMark(finding), at > 0 && day(at), withProject && project),
    words !== null && quotation(words),
    isFinding && headline !== problemTitle && el("h4", {}, prose(headline)),
    isFinding && quotesOf(finding),
    conversationOf(finding),
  )
}

interface Context {
  /** The place of its problem in the list. What the agent mended by itself has none. */
  readonly rank: number | undefined
  readonly fix: ReportFix | undefined
  readonly withProject: boolean
}

const fixRow = (fix: ReportFix): HTMLElement =>
  disclosure([rowTitle(fix.isGeneral ? "General rule" : "Fix"), prose(fix.title), fixStatus(fix)], () => [
    ...proofOf(fix),
    ...fixDetails(fix),
  ])

export const findingCard = (finding: ReportFinding, { rank, fix, withProject }: Context): HTMLElement => {
  const { id, label, project, at, words, headline, noFix, prompt } = finding
  const partOf = rank === undefined ? "mended by the agent" : `problem ${rank}`
  return el(
    "article",
    { class: "card finding", id: `finding-${id}`, tabindex: "-1" },
    facts(el("strong", {}, label), minorMark(finding), withProject && project, at > 0 && day(at), partOf),
    words !== null && quotation(words),
    el("h3", {}, prose(headline)),
    quotesOf(finding),
    conversationOf(finding),
    fix && fixRow(fix),
    prompt !== null &&
      disclosure([rowTitle("One-session prompt")], () => [
        copyable("Paste it into a session to prevent this, with nothing installed", prompt, "the prompt", "prose"),
      ]),
    noFix !== null && el("p", { class: "no-fix" }, rowTitle("Fix"), noFix),
  )
}
