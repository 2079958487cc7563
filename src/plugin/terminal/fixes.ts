import { isAbsolute } from "node:path"
import * as TextDiff from "effect/TextDiff"
import { fileName } from "../../events/paths.ts"
import type { Plan } from "../../pipeline/apply/plan.ts"
import { type Backtest, type FixSummary, isGuard } from "../../projections/fixes/fix.ts"
import type { AppliedFix } from "../../projections/fixes/unlisted.ts"
import type { FindingView, Insights } from "../../projections/queries/insights.ts"
import { describeBacktest, describeOutcome, describeRepeats, titleInPlace } from "../views/fix-words.ts"
import { inert, oneLine } from "../views/plain.ts"
import { counted, day, shortId, shortPath } from "../views/words.ts"
import { field } from "./insights.ts"
import type { Page, Tone } from "./page.ts"

const FINDINGS_NAMED = 5

/** A Stop hook is not wrapped, so that it can be copied. */
const renderChange = (page: Page, fix: FixSummary): ReadonlyArray<string> =>
  fix.type === "stop_hook"
    ? [
        ...page.paragraph(
          "Merge this into your settings yourself. It runs after a turn that edited a file, and blocks once.",
          field("Copy"),
        ),
        ...inert(fix.text)
          .split("\n")
          .map((line) => `  ${page.paint("good", line)}`),
      ]
    : page.paragraph(fix.text, { ...field(fix.canApply ? "Adds" : isGuard(fix) ? "Entry" : "Rule"), tone: "good" })

const renderBacktest = (page: Page, backtest: Backtest): ReadonlyArray<string> => [
  ...page.paragraph(describeBacktest(backtest), field("Backtest")),
  ...backtest.examples.flatMap(({ text, at }) =>
    page.paragraph(oneLine(text), {
      lead: `${field("").lead}${(at ? day(at) : "").padStart(11)}  `,
      tone: "dim",
      maxLines: 1,
    }),
  ),
]

const placeOf = (fix: FixSummary): string => {
  const file = fix.outcome.file ?? fix.file
  return isAbsolute(file)
    ? shortPath(file)
    : `${fileName(fix.project)}: ${file}${isGuard(fix) && fix.canApply ? ", permissions.ask" : ""}`
}

const seenOf = (fix: FixSummary): string =>
  describeRepeats(fix) + (fix.lastAt ? `, ${fix.times > 1 ? "last " : ""}on ${day(fix.lastAt)}` : "")

/** The change first, then why: `evidence` holds the lines about its findings. */
export const renderFix = (page: Page, fix: FixSummary, evidence: ReadonlyArray<string> = []): ReadonlyArray<string> => [
  ...page.paragraph(fix.canApply ? fix.title : titleInPlace(fix), {
    lead: `${shortId(fix.id)}   `,
    leadTone: "accent",
    tone: "bold",
  }),
  ...(fix.type === "stop_hook" && fix.outcome.status === "in_effect" ? [] : renderChange(page, fix)),
  ...(fix.paths.length > 0 ? page.paragraph(fix.paths.join(", "), field("For")) : []),
  ...page.paragraph(placeOf(fix), field("In")),
  ...page.paragraph(seenOf(fix), field("Seen")),
  ...evidence,
  ...(fix.backtest ? renderBacktest(page, fix.backtest) : []),
  ...(fix.note === null ? [] : page.paragraph(fix.note, field("Note"))),
  ...(fix.outcome.status === "waiting" ? [] : page.paragraph(describeOutcome(fix.outcome), field("Outcome"))),
]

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
  { limit, isBorrowed }: { readonly limit: number; readonly isBorrowed: boolean },
): ReadonlyArray<string> => {
  const byId = new Map(findings.map((finding) => [finding.id, finding]))
  const shown = fixes.slice(0, limit)
  const inPlace = fixes.filter(({ outcome }) => outcome.status === "in_effect" || outcome.status === "written").length
  const next = shown.find(({ canApply }) => canApply)
  const notes = [
    fixes.length === 0 && (findings.length === 0 ? "There are no findings to fix." : "None of the findings has a fix."),
    fixes.length > shown.length && `${fixes.length - shown.length} more: add \`--limit 0\` to list them all.`,
    isBorrowed &&
      "No session has been read from this project, so these are what it could take from the others. `vibesenpai fixes --all` lists each project's own.",
    next && `See the diff and apply one: \`vibesenpai fix apply ${shortId(next.id)}\`.`,
  ].filter((note) => typeof note === "string")
  const count = fixes.length === 0 ? "No fixes" : counted(fixes.length, "fix", "fixes")
  return [
    ...page.paragraph(`${count}${inPlace > 0 ? `, ${inPlace} in place` : ""}`, { tone: "bold" }),
    ...page.paragraph(project === null ? "All projects" : shortPath(project), { tone: "dim" }),
    "",
    ...shown.flatMap((fix) => [
      ...renderFix(
        page,
        fix,
        renderEvidence(
          page,
          fix.findings.flatMap((id) => byId.get(id) ?? []),
        ),
      ),
      "",
    ]),
    ...notes.flatMap((note) => page.paragraph(note, { tone: "dim" })),
  ]
}

export const renderAlsoApplied = (page: Page, fixes: ReadonlyArray<AppliedFix>): ReadonlyArray<string> =>
  fixes.length === 0
    ? []
    : [
        "",
        ...page.paragraph("Applied, with no finding in this list", { tone: "bold" }),
        ...fixes.flatMap(({ id, project, file, added }) => [
          ...page.paragraph(added.join(", "), { lead: `${shortId(id)}   `, leadTone: "accent" }),
          ...page.paragraph(`${fileName(project)}: ${file}`, field("In")),
        ]),
        ...page.paragraph("Take one back: `vibesenpai fix undo ID`.", { tone: "dim" }),
      ]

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
