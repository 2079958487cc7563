import type { SessionId } from "../../events/ids.ts"

/** How often something happened. Every surface counts from this. */
export interface Occurrences {
  readonly times: number
  readonly sessions: number
}

export const occurrencesOf = (findings: ReadonlyArray<{ readonly sessionId: SessionId }>): Occurrences => ({
  times: findings.length,
  sessions: new Set(findings.map(({ sessionId }) => sessionId)).size,
})

/** The one definition of a repeat. What happens again within a session may be a single slip, so it takes two sessions. */
export const isRepeat = ({ sessions }: Occurrences): boolean => sessions > 1
