const ratio = ({ count, of }) => (of === 0 ? "-" : `${count} of ${of} (${Math.round((100 * count) / of)}%)`)
const row = (label, ...cells) => (label.padEnd(44) + cells.map((cell) => `${cell}`.padEnd(18)).join("")).trimEnd()

export const renderScores = (scores) => {
  const { sessions, judged, waiting, failed, stoppedBy, models, requests, accepted, rejected, perSession } = scores
  const { core, all } = scores.presets
  const both = (label, pick) => row(label, ratio(pick(core)), ratio(pick(all)))
  const ofKinds = (pick) => Object.keys(all.byKind).map((kind) => both(`  ${kind}`, ({ byKind }) => pick(byKind[kind])))
  const { characters, byStage, tokens } = perSession
  const isPartial = waiting + failed > 0 || judged < sessions || stoppedBy !== null
  return [
    `${judged} of ${sessions} sessions judged, in ${requests} requests (${models.join(", ")}).`,
    ...(isPartial
      ? [`INCOMPLETE: ${waiting} await a reply, ${failed} failed, stopped by ${stoppedBy ?? "nothing"}.`]
      : []),
    "",
    row("", "core", "all"),
    row("Model findings", core.findings, all.findings),
    row("  minor", core.minor, all.minor),
    both("Labelled sessions with a finding", (preset) => preset.labelledSessions),
    both("(Session, kind) pairs matched", (preset) => preset.pairs),
    ...ofKinds(({ matched }) => matched),
    "Sessions given a kind that the labels share",
    ...ofKinds(({ agreed }) => agreed),
    both("Unlabelled flagged, under four prompts", (preset) => preset.unlabelledShort),
    both("Unlabelled flagged, four prompts or more", (preset) => preset.unlabelledLong),
    both("Episodes found at the right place", (preset) => preset.episodes),
    both("  of those worth showing", (preset) => preset.episodesWorthShowing),
    both("Findings with an own fix", (preset) => preset.ownFix),
    "",
    row("Records accepted", accepted),
    ...Object.entries(rejected).map(([gate, count]) => row(`Records rejected: ${gate}`, count)),
    row("Characters a session", characters),
    ...Object.entries(byStage).map(([stage, sent]) => row(`  ${stage}`, sent)),
    ...(tokens > 0 ? [row("Tokens a session", tokens)] : []),
  ].join("\n")
}
