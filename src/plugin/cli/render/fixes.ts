import * as TextDiff from "effect/TextDiff"
import type { Plan } from "../../../pipeline/fixes/change-project.ts"
import { type FixSummary, isGuard } from "../../../projections/fixes/fix.ts"
import type { FindingView, Insights } from "../../../projections/insights.ts"
import { describeBacktest, describeOutcome, describeRepeats } from "../../text/fix-words.ts"
import type { Page, Tone } from "../../text/page.ts"
import { inert } from "../../text/plain.ts"
import { counted, day, shortId, shortPath } from "../../text/words.ts"
import { field } from "./insights.ts"

const FINDINGS_NAMED = 5

/** A Stop hook is not wrapped, so that it can be copied. */
const renderChange = (page: Page, fix: FixSummary): ReadonlyArray<string> =>
  fix.type === "stop_hook"
    ? [
        ...page.paragraph(
          "Merge this into the file yourself. It runs after a turn that edited a file, and blocks once.",
          field("Copy"),
        ),
        ...inert(fix.text)
          .split("\n")
          .map((line) => `  ${page.paint("good", line)}`),
      ]
    : page.paragraph(fix.text, { ...field(fix.canApply ? "Adds" : isGuard(fix) ? "Entry" : "Rule"), tone: "good" })

/** Everything about a fix but its findings. */
export const renderFixDetails = (page: Page, fix: FixSummary): ReadonlyArray<string> => {
  const { backtest, note, outcome } = fix
  const place = `${shortPath(`${fix.project}/${fix.file}`)}${isGuard(fix) ? ", under permissions.ask" : ""}`
  const isElsewhere = outcome.file !== null && outcome.file !== fix.file
  return [
    ...page.paragraph(
      `${describeRepeats(fix)}${fix.lastAt ? `, ${fix.times > 1 ? "last " : ""}on ${day(fix.lastAt)}` : ""}`,
      field("Seen"),
    ),
    ...page.paragraph(isElsewhere ? shortPath(outcome.file ?? "") : place, field("In")),
    ...renderChange(page, fix),
    ...(backtest ? page.paragraph(describeBacktest(backtest), field("Backtest")) : []),
    ...(backtest?.examples ?? []).flatMap(({ text, at }) =>
      page.paragraph(text.replace(/\s+/g, " "), {
        lead: `           ${at ? day(at).padStart(11) : ""}  `,
        tone: "dim",
        maxLines: 1,
      }),
    ),
    ...(note === null ? [] : page.paragraph(note, field("Note"))),
    ...(outcome.status === "waiting" ? [] : page.paragraph(describeOutcome(outcome), field("Outcome"))),
  ]
}

export const renderFixTitle = (page: Page, fix: FixSummary): ReadonlyArray<string> =>
  page.paragraph(fix.title, { lead: `${shortId(fix.id)}   `, leadTone: "accent", tone: "bold" })

const renderEvidence = (page: Page, findings: ReadonlyArray<FindingView>): ReadonlyArray<string> => {
  const [newest] = findings
  if (!newest) return []
  const more = findings.length - FINDINGS_NAMED
  const ids = findings.slice(0, FINDINGS_NAMED).map(({ id }) => shortId(id))
  const words = newest.method === "model" ? newest.words : null
  return [
    ...(words === null ? [] : page.paragraph(words, { ...field("You said"), quoted: true, maxLines: 2 })),
    ...page.paragraph(newest.headline, { ...field("What"), maxLines: 3 }),
    ...page.paragraph(
      `${ids.join(", ")}${more > 0 ? ` and ${more} more` : ""}`,
      field(ids.length === 1 ? "Finding" : "Findings"),
    ),
  ]
}

export const renderFixes = (
  page: Page,
  { fixes, findings, project }: Insights,
  limit: number,
): ReadonlyArray<string> => {
  const byId = new Map(findings.map((finding) => [finding.id, finding]))
  const shown = fixes.slice(0, limit)
  const inPlace = fixes.filter(({ outcome }) => outcome.status === "in_effect" || outcome.status === "written").length
  const next = shown.find(({ canApply }) => canApply)
  const notes = [
    fixes.length === 0 && (findings.length === 0 ? "There are no findings to fix." : "None of the findings has a fix."),
    fixes.length > shown.length &&
      `${fixes.length - shown.length} more: \`vibesenpai fixes --limit 0\` lists them all.`,
    next && `See the diff and apply one: \`vibesenpai fix apply ${shortId(next.id)}\`.`,
  ].filter((note) => typeof note === "string")
  const count = fixes.length === 0 ? "No fixes" : counted(fixes.length, "fix", "fixes")
  return [
    ...page.paragraph(`${count}${inPlace > 0 ? `, ${inPlace} in place` : ""}`, { tone: "bold" }),
    ...page.paragraph(project === null ? "All projects" : shortPath(project), { tone: "dim" }),
    "",
    ...shown.flatMap((fix) => [
      ...renderFixTitle(page, fix),
      ...renderEvidence(
        page,
        fix.findings.flatMap((id) => byId.get(id) ?? []),
      ),
      ...renderFixDetails(page, fix),
      "",
    ]),
    ...notes.flatMap((note) => page.paragraph(note, { tone: "dim" })),
  ]
}

export const diffOf = ({ before, after }: Plan): string => {
  const name = (text: string | undefined): string => (text === undefined ? "/dev/null" : before.realPath)
  return TextDiff.unified(TextDiff.lines(before.text ?? "", after ?? ""), {
    context: 2,
    fromFile: name(before.text),
    toFile: name(after),
  })
}

const DIFF_TONES: Readonly<Record<string, Tone>> = { "+": "good", "-": "bad", "@": "dim" }

export const renderDiff = (page: Page, diff: string): ReadonlyArray<string> =>
  inert(diff)
    .trimEnd()
    .split("\n")
    .map((line, index) => page.paint(index < 2 ? "bold" : (DIFF_TONES[line[0] ?? ""] ?? "plain"), line))
