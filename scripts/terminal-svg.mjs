// Turns screens from `tmux capture-pane -e` into an SVG. Every character is taken to be one column wide.
const [CELL_WIDTH, CELL_HEIGHT, MARGIN] = [8.4, 18, 12]
const COLUMNS_BETWEEN = 2
const [INK, PAPER] = ["#e4e4e4", "#161616"]
// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds the codes that set colours
const STYLE_CODE = /\u001b\[([\d;]*)m/

const colourOf = (index) => {
  const step = (level) => (level === 0 ? 0 : 55 + 40 * level)
  const cube = [36, 6, 1].map((weight) => step(Math.floor((index - 16) / weight) % 6))
  const basic = [1, 2, 4].map((bit) => (index & bit ? 220 : 40))
  return `rgb(${index < 16 ? basic : index < 232 ? cube : Array(3).fill(8 + 10 * (index - 232))})`
}

const SETS = {
  1: { bold: true },
  7: { inverse: true },
  22: { bold: false },
  27: { inverse: false },
  39: { ink: undefined },
  49: { paper: undefined },
}

const restyled = (style, [code, ...rest]) => {
  if (code === undefined) return style
  if (code !== 38 && code !== 48) return restyled(code === 0 ? {} : { ...style, ...SETS[code] }, rest)
  return restyled({ ...style, [code === 38 ? "ink" : "paper"]: colourOf(rest[1]) }, rest.slice(2))
}

const runsOf = (lines) => {
  let style = {}
  return lines.flatMap((line, row) => {
    let column = 0
    return line.split(STYLE_CODE).flatMap((text, index) => {
      if (index % 2 === 1) style = restyled(style, text.split(";").map(Number))
      if (index % 2 === 1 || text === "") return []
      const { ink = INK, paper = PAPER, inverse, bold } = style
      column += text.length
      return { text, row, column: column - text.length, bold, ink: inverse ? paper : ink, paper: inverse ? ink : paper }
    })
  })
}

const across = (columns) => Number((columns * CELL_WIDTH).toFixed(1))

const backdrop = ({ text, row, column, paper }) =>
  paper === PAPER
    ? ""
    : `<rect x="${across(column)}" y="${row * CELL_HEIGHT}" width="${across(text.length)}" height="${CELL_HEIGHT}" fill="${paper}"/>`

const lettering = ({ text, row, column, ink, bold }) => {
  const words = text.trim()
  const place = `x="${across(column + text.indexOf(words))}" y="${row * CELL_HEIGHT + 14}" textLength="${across(words.length)}"`
  const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(" ", "\u00a0")
  return words && `<text ${place} fill="${ink}"${bold ? ' font-weight="bold"' : ""}>${escaped}</text>`
}

const endOf = (runs) => Math.max(0, ...runs.map(({ column, text }) => column + text.length))

/** The screens side by side, each from the column `from` on, and down to the last row that holds `lastRowHolds`. */
export const terminalSvg = (title, screens, { from = 0, lastRowHolds = "" } = {}) => {
  const runs = []
  for (const screen of screens) {
    const lines = screen.trimEnd().split("\n")
    const shift = runs.length > 0 ? endOf(runs) + COLUMNS_BETWEEN : 0
    for (const run of runsOf(lines.slice(0, lines.findLastIndex((line) => line.includes(lastRowHolds)) + 1))) {
      const text = run.text.slice(Math.max(0, from - run.column))
      if (text !== "") runs.push({ ...run, text, column: Math.max(0, run.column - from) + shift })
    }
  }
  const width = Math.ceil(across(endOf(runs))) + 2 * MARGIN
  const height = (Math.max(...runs.map(({ row }) => row)) + 1) * CELL_HEIGHT + 2 * MARGIN
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${title}</title><rect width="100%" height="100%" rx="8" fill="${PAPER}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14">`,
    `<g shape-rendering="crispEdges">${runs.map(backdrop).join("")}</g>`,
    ...runs.map(lettering).filter(Boolean),
    "</g></svg>\n",
  ].join("\n")
}
