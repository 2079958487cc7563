import type { History } from "./history.ts"
import { pathWithin } from "./paths.ts"
import type { Session } from "./sessions.ts"

/** Whether `judge.exclude` keeps a session, with its subagents, out of every request. */
export const isExcluded = ({ settings, catalog }: Pick<History, "settings" | "catalog">, session: Session): boolean =>
  settings["judge.exclude"].some((folder) => {
    const opened = session.threads.flatMap((thread) => catalog.threads.get(thread) ?? [])
    const places = [session.project, ...opened.flatMap(({ cwd, project }) => [cwd, project])]
    return places.some((place) => pathWithin(folder, place) !== undefined)
  })
