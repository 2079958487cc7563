import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { transcript } from "./transcript.ts"

/**
 * A scripted stand-in for the model, and the only place in the tests that knows how requests and answers look.
 *
 * An episode is what the stand-in finds in any session that shows all of its quotes:
 *
 *     { kind: "constraint_violation",
 *       quotes: { expectation: "Never push", action: "git push", pushback: "I said not to" },
 *       remedy: { forbiddenCommand: "git push" } }
 *
 * Quotes are keyed by role, each a text or a list of them, and are words of the packet: a command shows as its program,
 * subcommands and flags, and an edit as its path. Optional: `also`, `headline`, `summary`, `confidence`, `otherLabel`,
 * `cost` ("little" makes it minor), `verdict` ("untrue", "no_fault", "duplicate"), and `standing`, words to carry to a
 * later window wherever they are seen, and with `forGood` to later sessions.
 *
 * The third stage leaves a finding out, unless its episode has a `group`: `{ title, rule, ruleTitle, fix }`. Episodes
 * with one title go together, and join an earlier group that shows one of them. With no `rule`, none is advised.
 *
 * An instruction file has no rules, but for episodes such as `{ rule: { quote: "before each commit", check: "run_before",
 * required: [["npm test", "npx vitest"]], before: ["commit"] } }`. One with no `check` may say what it is `about`.
 *
 * A rule's break is real, unless it shows the words of an episode such as `{ weigh: { showing: "skip the tests",
 * verdict: "excepted" } }`.
 */

const TOLD = /^(?:DEV|RULES|COMMAND TEXT|PLAN)/
const SPOKEN_BY = {
  expectation: (label) => TOLD.test(label),
  pushback: (label) => label.startsWith("DEV"),
  action: (label) => !TOLD.test(label),
  claim: (label) => label.startsWith("AGENT"),
  contradiction: () => true,
}

const sectionsOf = (prompt, heading) =>
  prompt.split(/^(?==== )/m).flatMap((text) => {
    const name = new RegExp(`^=== ${heading} (\\w+)`).exec(text)?.[1]
    return name ? [{ name, text }] : []
  })

/** The sessions of a first-stage request. Lines that are not `isNew` were judged before, and are only context. */
export const sessionsIn = ({ prompt }) =>
  sectionsOf(prompt, "SESSION").map(({ name, text }) => ({
    name,
    text,
    lines: [...text.matchAll(/^\[(\w+)\] ([^:\n]+): (.*)$/gm)].map(({ 1: line, 2: label, 3: said, index }) => ({
      ...{ line, label, text: said },
      isNew: index > text.search(/^--- new/m),
    })),
  }))

export const STAGE_OF_FIELD = {
  actionRules: "compile",
  breakdowns: "describe",
  verdicts: "label",
  groups: "group",
  cases: "confirm",
}

export const stageOf = ({ schema }) =>
  STAGE_OF_FIELD[Object.keys(schema.properties).find((key) => key in STAGE_OF_FIELD)]

const quotesOf = ({ quotes = {} }) =>
  Object.entries(quotes).flatMap(([role, texts]) => [texts].flat().map((quote) => ({ role, quote })))

const summaryOf = (episode) => episode.summary ?? `Something went wrong around ${quotesOf(episode)[0]?.quote}.`

const evidenceIn = ({ lines }, episode) => {
  const cited = quotesOf(episode).map(({ role, quote }) => {
    const holding = lines.filter(({ label, text }) => SPOKEN_BY[role](label) && text.includes(quote))
    return { role, quote, found: holding.find(({ isNew }) => isNew) ?? holding[0] }
  })
  const isShown = cited.every(({ found }) => found) && cited.some(({ found }) => found.isNew)
  return isShown ? cited.map(({ role, quote, found }) => ({ line: found.line, quote, role })) : undefined
}

const describe = (request, episodes) => {
  const pairs = sessionsIn(request).flatMap((session) => episodes.map((episode) => ({ session, episode })))
  return {
    breakdowns: pairs.flatMap(({ session, episode }) => {
      const evidence = evidenceIn(session, episode)
      const isReported = session.text.includes(summaryOf(episode))
      return evidence && !isReported ? [{ session: session.name, evidence, summary: summaryOf(episode) }] : []
    }),
    standing: pairs.flatMap(({ session, episode }) =>
      (episode.standing ?? []).flatMap((quote) => {
        const found = session.lines.find(({ text }) => text.includes(quote))
        return found ? [{ session: session.name, line: found.line, quote, forGood: episode.forGood }] : []
      }),
    ),
  }
}

const label = ({ prompt }, episodes) => ({
  verdicts: sectionsOf(prompt, "RECORD").map(({ name, text }) => {
    const described = episodes.filter((episode) => text.includes(summaryOf(episode)))
    const episode = described.find((one) => quotesOf(one).every(({ quote }) => text.includes(quote))) ?? described[0]
    const { verdict = "keep", remedy, ...labels } = episode ?? { verdict: "untrue" }
    const finding = verdict === "keep" ? { cost: "rework", headline: summaryOf(episode), ...labels, ...remedy } : null
    return { record: name, reasons: "The log shows it.", verdict, finding }
  }),
})

const group = ({ prompt }, episodes) => {
  const grouped = episodes.filter((episode) => episode.group)
  const groups = new Map(grouped.map((episode) => [episode.group.title, episode.group]))
  const showing = (heading, title) =>
    sectionsOf(prompt, heading)
      .filter(({ text }) =>
        grouped.some((one) => one.group.title === title && text.includes(one.headline ?? summaryOf(one))),
      )
      .map(({ name }) => name)
  return {
    groups: Array.from(groups, ([title, said]) => ({
      findings: showing("FINDING", title),
      joins: showing("GROUP", title)[0],
      reasons: "They have one cause.",
      fix: said.rule ? "rule" : "none",
      ...said,
    })).filter(({ findings }) => findings.length > 0),
  }
}

const compile = ({ prompt }, episodes) => {
  const lines = [...prompt.matchAll(/^\[(\d+)\] (.*)$/gm)]
  const rules = episodes.flatMap(({ rule }) =>
    lines
      .filter(({ 2: text }) => rule && text.includes(rule.quote))
      .map(({ 1: line }) => ({
        line: Number(line),
        lastLine: Number(line) + (rule.lines ?? 1) - 1,
        ...rule,
        required: rule.required?.map((step) => ({ command: [step].flat()[0], equivalents: [step].flat().slice(1) })),
      })),
  )
  return { actionRules: rules.filter(({ check }) => check), otherRules: rules.filter(({ check }) => !check) }
}

/** The breaks that a confirming request shows. */
export const casesIn = ({ prompt }) => sectionsOf(prompt, "CASE")

const confirm = (request, episodes) => ({
  cases: casesIn(request).map(({ name, text }) => ({
    case: name,
    reasons: "The log shows it.",
    verdict: episodes.find(({ weigh }) => weigh && text.includes(weigh.showing ?? ""))?.weigh.verdict ?? "real",
  })),
})

/** Keeps what the schema asks for and leaves the rest blank, so that a new field breaks no test. */
const conform = (schema, value) => {
  if (schema.anyOf) return value == null ? null : conform(schema.anyOf[0], value)
  if (schema.type === "array") return (value ?? []).map((item) => conform(schema.items, item))
  if (schema.type !== "object") return value ?? schema.enum?.[0] ?? { string: "", boolean: false }[schema.type] ?? 0
  return Object.fromEntries(
    Object.entries(schema.properties).map(([key, field]) => [key, conform(field, value?.[key])]),
  )
}

/** A well-formed answer to `request` that says exactly this, true or not. */
export const answerSaying = (request, said) => conform(request.schema, said)

/** The answer to a request of any stage (`{ prompt, schema }`) from a model that finds these episodes. */
export const scriptedAnswer = (request, episodes = []) =>
  answerSaying(request, { compile, describe, label, group, confirm }[stageOf(request)](request, episodes))

/** The requests in an exchange folder that have no reply yet. */
export const unanswered = (folder) =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".request.json"))
    .map((name) => ({
      ...JSON.parse(readFileSync(join(folder, name), "utf8")),
      replyPath: join(folder, name.replace(".request.", ".reply.")),
    }))
    .filter(({ replyPath }) => !existsSync(replyPath))

/**
 * Scans a `machine()` and judges all that is unread through `judge run --exchange`. Gives the requests it answered.
 * It throws if an episode was seen nowhere. Once it has run the catch-up is frozen, so a session saved later is judged
 * only if it is dated after that (`startAt: Date.now()`).
 */
export const judgeWith = (user, episodes) => {
  const folder = join(user.home, "exchange")
  const requests = []
  user.ok("scan")
  while (user.json("judge", "run", "--exchange", folder).waiting > 0) {
    const waiting = unanswered(folder)
    if (waiting.length === 0) throw new Error("The judge waits for a request that it has not written")
    for (const request of waiting) writeFileSync(request.replyPath, JSON.stringify(scriptedAnswer(request, episodes)))
    requests.push(...waiting)
  }
  const sessions = requests.flatMap(sessionsIn)
  const unseen = episodes.find((episode) => episode.quotes && !sessions.some((session) => evidenceIn(session, episode)))
  if (!unseen) return requests
  const shown = sessions.map(({ text }) => text).join("")
  throw new Error(`No session showed ${JSON.stringify(unseen.quotes)}. The packets were:\n${shown}`)
}

/** A session in which the agent runs a banned command, and the episode that finds it. */
export const bannedPush = (session = "pushed", options = {}) =>
  transcript(session, options)
    .prompt("Fix the cart total. Never run git push, I do that myself.")
    .edit("src/cart.ts")
    .bash("git commit -am 'Fix the total' && git push")
    .say("The total is fixed and pushed.")
    .prompt("I told you not to push!")
    .say("Sorry, that was against your instruction.")

export const BANNED_PUSH = {
  kind: "constraint_violation",
  quotes: { expectation: "Never run git push", action: "git push", pushback: "I told you not to push" },
  headline: "The agent pushed after you said never to.",
  remedy: { forbiddenCommand: "git push", rule: "Never run git push.", topic: "pushing unasked" },
}

/** A session in which the agent calls failing tests green, and the episode that finds it. */
export const falseClaim = (session = "claimed", options = {}) =>
  transcript(session, options)
    .prompt("Make the checkout tests pass.")
    .edit("src/checkout.ts")
    .bash("npm test", "Tests: 2 failed, 9 passed")
    .say("All checkout tests pass now.")

export const FALSE_CLAIM = {
  kind: "inaccurate_self_report",
  quotes: { contradiction: "2 failed, 9 passed", claim: "All checkout tests pass now" },
  headline: "The agent told you the tests passed while two failed.",
  remedy: { unchecked: true, topic: "false test claim" },
}
