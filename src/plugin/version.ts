import manifest from "../../package.json" with { type: "json" }

export const VERSION: string = manifest.version

export const OLDEST_NODE = "20.20.0"

/** Not by `localeCompare`, which would load collation data at the start of every hook. */
export const isOlder = (version: string, than: string): boolean => {
  const others = than.split(".")
  const differences = version.split(".").map((part, place) => Number.parseInt(part, 10) - Number(others[place]))
  return (differences.find((difference) => difference !== 0) ?? 0) < 0
}
