import type { ListedFinding } from "../findings/listed.ts"

/** When a finding was found, and where. */
export type Find = Pick<ListedFinding, "project" | "foundAt" | "minor">

/** A minor finding is never news. */
const newsAt = ({ foundAt, minor }: Find): number => (minor ? 0 : foundAt)

/** The latest in each project, which tell whether any of them is new. */
export const latestFinds = (finds: ReadonlyArray<Find>): ReadonlyArray<Find> => {
  const latest = new Map<string, number>()
  for (const find of finds) latest.set(find.project, Math.max(newsAt(find), latest.get(find.project) ?? 0))
  return Array.from(latest, ([project, foundAt]) => ({ project, foundAt }))
}

/** When the user last looked at each project's findings. The empty key stands for a look at all projects. */
export type LastLooks = ReadonlyMap<string, number>

const lastLookAt = (looks: LastLooks, project: string): number => Math.max(looks.get(project) ?? 0, looks.get("") ?? 0)

/** Nothing is new in a project that was never looked at: there, all of it would be. */
export const isNewSince = (looks: LastLooks, find: Find): boolean => {
  const lookedAt = lastLookAt(looks, find.project)
  return lookedAt > 0 && newsAt(find) > lookedAt
}

/** Whether logging a look at these findings, of one project or of all, would change what counts as new. */
export const isLookNews = (looks: LastLooks, findings: ReadonlyArray<Find>, project = ""): boolean =>
  lastLookAt(looks, project) === 0 || findings.some((finding) => isNewSince(looks, finding))
