import type { Event } from "../../events/event.ts"
import type { FindingRaised, Quote, QuoteRole } from "../../events/finding-events.ts"
import { findingId, type ThreadId, turnDigest } from "../../events/ids.ts"
import type { Turn } from "../../events/transcript-events.ts"
import type { PlacedSession } from "./sample.ts"
import { rowId } from "./sample-transcript.ts"

type Evidence = Quote & { readonly role: QuoteRole }

const evidenceIn = ({ id, project, steps }: PlacedSession, turns: ReadonlyArray<Turn>): ReadonlyArray<Evidence> =>
  steps.flatMap((step, index) => {
    const logged = turns.find(({ uuid }) => uuid === rowId(id, index))
    if (!logged || step.role === undefined || step.type === "rules") return []
    const { turn, uuid, block } = logged
    const words =
      step.type === "call"
        ? { text: step.command ?? step.path ?? "", path: step.path && `${project}/${step.path}` }
        : { text: step.text }
    return [{ turn, uuid, block, speaker: step.type, role: step.role, ...words }]
  })

const findingIn = (session: PlacedSession, thread: ThreadId, turns: ReadonlyArray<Turn>): Array<FindingRaised> => {
  const quotes = evidenceIn(session, turns)
  const act = quotes.find(({ speaker }) => speaker !== "developer")
  if (!session.finding || !quotes[0] || !act) return []
  return [
    {
      _tag: "FindingRaised",
      id: findingId(session.finding.kind, quotes[0], act.text),
      thread,
      also: [],
      method: "model",
      confidence: "high",
      quotes,
      at: turns.find(({ uuid }) => uuid === act.uuid)?.at ?? 0,
      turns: quotes.map(({ turn, uuid, block, role }) => ({ turn, uuid, block, role })),
      ...session.finding,
    },
  ]
}

/** What the judge would log for a sample session. The verdict is written with the sample, so no model is called. */
export const sampleVerdict = (
  session: PlacedSession,
  thread: ThreadId,
  turns: ReadonlyArray<Turn>,
): ReadonlyArray<Event> => [
  ...findingIn(session, thread, turns),
  {
    _tag: "WindowRead",
    thread,
    request: "sample",
    reading: 0,
    through: turns.length,
    isLast: true,
    keys: turns.map(turnDigest),
  },
]
