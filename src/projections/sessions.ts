import type { Catalog } from "./catalog.ts"
import { projectNamer } from "./projects.ts"

export interface Session {
  readonly id: string
  readonly project: string
  readonly cwd: string
  /** The main conversation first, then copies of it and subagents. */
  readonly threads: ReadonlyArray<string>
  /** The main threads for the judge to read: none whose file has moved, or that only repeats another. */
  readonly conversations: ReadonlyArray<string>
  /** No person typed in it: it was run by `claude -p` or by a program on the SDK. */
  readonly isHeadless: boolean
  readonly turns: number
  readonly firstAt: number
  readonly lastAt: number
}

export interface Sessions {
  readonly all: ReadonlyArray<Session>
  readonly ofThread: ReadonlyMap<string, Session>
}

/** A session is one transcript with its subagents' files, and belongs to the project that it started in. */
export const sessionsOf = (catalog: Catalog): Sessions => {
  const nameProject = projectNamer(catalog)
  const byId = new Map<string, Session>()
  const parentsFirst = [...catalog.threads.values()].sort(
    (a, b) => Number(a.subagent) - Number(b.subagent) || (a.path < b.path ? -1 : 1),
  )
  for (const { thread, session: id, project, cwd, subagent, driver } of parentsFirst) {
    const { turns = 0, firstAt = 0, lastAt = 0 } = catalog.readings.get(thread)?.position ?? {}
    const known = byId.get(id)
    byId.set(id, {
      id,
      project: known?.project || nameProject(project),
      cwd: known?.cwd || cwd,
      threads: [...(known?.threads ?? []), thread],
      conversations: [...(known?.conversations ?? []), ...(subagent ? [] : [thread])],
      isHeadless: known && subagent ? known.isHeadless : (known?.isHeadless ?? true) && driver === "program",
      turns: (known?.turns ?? 0) + turns,
      firstAt: Math.min(known?.firstAt || firstAt, firstAt || Number.POSITIVE_INFINITY),
      lastAt: Math.max(known?.lastAt ?? 0, lastAt),
    })
  }
  const all = [...byId.values()]
  return { all, ofThread: new Map(all.flatMap((session) => session.threads.map((thread) => [thread, session]))) }
}
