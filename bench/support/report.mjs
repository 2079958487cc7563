const UNITS = {
  x: (value) => `${value.toFixed(2)}x`,
  "%": (value) => `${value.toFixed(1)}%`,
  MB: (value) => `${value.toFixed(0)} MB`,
  s: (value) => `${value.toFixed(2)} s`,
  ms: (value) => `${value.toFixed(0)} ms`,
}

/** Prints a figure a line. One with a `target`, its highest allowed value, counts as met or missed. */
export const makeReport = () => {
  const tally = { met: 0, missed: 0 }
  return {
    tally,
    note: (text) => console.log(`  ${text}`),
    row: (label, value, unit, target) => {
      const figure = `  ${label.padEnd(54)}${(UNITS[unit]?.(value) ?? `${value} ${unit}`).padStart(10)}`
      if (target === undefined) return console.log(figure)
      const isMet = value <= target
      tally[isMet ? "met" : "missed"] += 1
      console.log(
        `${figure}   ${`at most ${target}${/^[x%]$/.test(unit) ? "" : " "}${unit}`.padEnd(21)}${isMet ? "met" : "MISSED"}`,
      )
    },
  }
}
