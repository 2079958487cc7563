import { day, shortId } from "../../views/words.ts"
import type { ReportEvidence, ReportFinding, ReportFix } from "../report-data.ts"
import { conversation } from "./conversation.ts"
import { copyable } from "./copy.ts"
import { disclosure, el, facts } from "./dom.ts"
import { fixDetails, fixStatus } from "./fixes.ts"

/** A long quotation is set smaller. A whole request is only begun here, as the conversation has the rest. */
const sizeOf = ({ length }: string): string => (length > 320 ? "long begun" : length > 160 ? "long" : "")

export const quotation = (words: string): HTMLElement =>
  el("blockquote", { class: sizeOf(words), dir: "auto" }, el("q", {}, words))

const drawEvidence = ({ caption, text, isCode }: ReportEvidence): HTMLElement =>
  el("div", {}, el("dt", {}, caption), el("dd", { class: isCode ? "code" : "", dir: "auto" }, text))

export const findingCard = (finding: ReportFinding, fix: ReportFix | undefined, withProject: boolean): HTMLElement => {
  const { id, label, project, session, at, words, headline, evidence, noFix, prompt } = finding
  const whereToFind = () => facts(`Session ${session}`, el("code", {}, `vibesenpai show ${shortId(id)}`))
  const title = (text: string) => el("span", { class: "what" }, text)
  return el(
    "article",
    { class: "card finding", id: `finding-${id}`, tabindex: "-1" },
    facts(el("strong", {}, label), withProject && project, at > 0 && day(at)),
    words !== null && quotation(words),
    el("h3", { dir: "auto" }, headline),
    evidence.length > 0 && el("dl", { class: "evidence" }, ...evidence.map(drawEvidence)),
    disclosure([title("Conversation")], () => [conversation(finding.conversation), whereToFind()]),
    fix && disclosure([title("Fix"), el("bdi", {}, fix.title), fixStatus(fix)], () => fixDetails(fix)),
    prompt !== null &&
      disclosure([title("One-session prompt")], () => [
        copyable("Paste it into a session to prevent this, with nothing installed", prompt, "the prompt", "prose"),
      ]),
    noFix !== null && el("p", { class: "no-fix" }, title("Fix"), noFix),
  )
}
