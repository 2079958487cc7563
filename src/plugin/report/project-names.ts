import { fileName } from "../../projections/paths.ts"
import { shortPath } from "../text/words.ts"

/** A project goes by its folder's name, which tells a reader nothing of the machine, unless two share one. */
export const projectNames = (projects: Iterable<string>): ((project: string) => string) => {
  const names = Array.from(new Set(projects), fileName)
  const shared = new Set(names.filter((name, index) => names.indexOf(name) !== index))
  return (project) => (project === "" || shared.has(fileName(project)) ? shortPath(project) : fileName(project))
}
