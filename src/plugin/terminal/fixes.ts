import * as TextDiff from "effect/TextDiff"
import type { Plan } from "../../pipeline/apply/plan.ts"
import { skillNameIn } from "../../projections/fixes/claude-code/skill.ts"
import { type FixSummary, isPermission } from "../../projections/fixes/fix.ts"
import { canReword, placesFor } from "../../projections/fixes/places.ts"
import type { AppliedFix } from "../../projections/fixes/unlisted.ts"
import { isMinor } from "../../projections/problems/severity.ts"
import type { FindingView, Insights } from "../../projections/queries/insights.ts"
import { hint } from "../hints/hint.ts"
import { describeFile, type FixView, fixView, isInPlace } from "../views/fix.ts"
import { inert } from "../views/plain.ts"
import { counted, projectName, shortId, shortPath } from "../views/words.ts"
import { field, type Page, type Tone } from "./page.ts"

const FINDINGS_NAMED = 5

/** A Stop hook is not wrapped, so that it can be copied. */
const renderHook = (page: Page, json: string): ReadonlyArray<string> => [
  ...page.paragraph(
    "Merge this into your settings yourself. It runs after a turn that edited a file, and blocks once.",
    field("Copy"),
  ),
  ...inert(json)
    .split("\n")
    .map((line) => `  ${page.paint("good", line)}`),
]

const renderExample = (page: Page, { text, day }: FixView["examples"][number]): ReadonlyArray<string> =>
  page.paragraph(text, { lead: `${field("").lead}${(day ?? "").padStart(11)}  `, tone: "dim", maxLines: 1 })

const labelOf = (fix: FixSummary): string => {
  if (fix.type === "rule_change") return "With"
  if (fix.type === "skill") return "Skill"
  return fix.canApply ? "Adds" : isPermission(fix) ? "Entry" : "Rule"
}

/** The change first, then why: `evidence` holds the lines about its findings. */
export const renderFix = (page: Page, fix: FixSummary, evidence: ReadonlyArray<string> = []): ReadonlyArray<string> => {
  const view = fixView(fix)
  const row = (name: string, text: string | null, tone?: Tone): ReadonlyArray<string> =>
    text ? page.paragraph(text, { ...field(name), tone }) : []
  return [
    ...page.paragraph(view.title, { lead: `${shortId(fix.id)}   `, leadTone: "accent", tone: "bold" }),
    ...(view.hookToCopy === null ? [] : renderHook(page, view.hookToCopy)),
    ...row(fix.canApply ? "Replaces" : "Replaced", view.removed, "bad"),
    ...(isPermission(fix) ? [view.added.join(", ")] : view.added).flatMap((line, at) =>
      row(at === 0 ? labelOf(fix) : "", line, "good"),
    ),
    ...row("For", fix.paths.join(", ")),
    ...row("In", view.place),
    ...row("Seen", view.seen),
    ...evidence,
    ...row("Backtest", view.backtest),
    ...view.examples.flatMap((example) => renderExample(page, example)),
    ...row("Note", view.note),
    ...row("Outcome", view.outcome),
  ]
}

export const renderRevisionHint = (page: Page, fix: FixSummary): ReadonlyArray<string> => {
  if (!canReword(fix)) return []
  const elsewhere = placesFor(fix).filter(({ file }) => file !== fix.file)
  const move = elsewhere.length === 0 ? "" : `, and \`--to ${elsewhere.map(({ place }) => place).join("|")}\` moves it`
  return page.paragraph(`\`--text "…"\` rewords it${move}.`, { ...field(""), tone: "dim" })
}

const renderEvidence = (page: Page, findings: ReadonlyArray<FindingView>): ReadonlyArray<string> => {
  const lead = findings.find((finding) => !isMinor(finding)) ?? findings[0]
  if (!lead) return []
  const more = findings.length - FINDINGS_NAMED
  const ids = findings.slice(0, FINDINGS_NAMED).map(({ id }) => shortId(id))
  const words = lead.method === "model" ? lead.words : null
  return [
    ...(words === null ? [] : page.paragraph(words, { ...field("You said"), quoted: true, maxLines: 2 })),
    ...page.paragraph(lead.headline, { ...field("What"), maxLines: 3 }),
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
  const inPlace = fixes.filter(isInPlace).length
  const next = shown.find(({ canApply }) => canApply)
  const notes = [
    fixes.length === 0 && (findings.length === 0 ? "There are no findings to fix." : "None of the findings has a fix."),
    fixes.length > shown.length && `${fixes.length - shown.length} more: add \`--limit 0\` to list them all.`,
    next && `See the diff and apply one: ${hint(`fix apply ${shortId(next.id)}`)}.`,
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
        ...fixes.flatMap(({ id, type, project, file, added }) => [
          ...page.paragraph(
            type === "skill" ? `/${skillNameIn(file)}` : type === "guard" ? "A guard" : added.join(", "),
            {
              lead: `${shortId(id)}   `,
              leadTone: "accent",
            },
          ),
          ...page.paragraph(describeFile(file, projectName(project)), field("In")),
        ]),
        ...page.paragraph(`Take one back: ${hint("fix undo ID")}.`, { tone: "dim" }),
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
