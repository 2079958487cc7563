export const title = "a first scan, and one with nothing new"

export const run = ({ corpus, product, interleaved, report }) => {
  const { sources, files, bytes } = corpus.history()
  report.note(`${files.length} transcripts, ${(bytes / 1e6).toFixed(0)} MB`)
  // Neither contender should be the one that fills the page cache.
  product.bareLoop(sources)
  const { bare, cold } = interleaved(7, {
    bare: () => product.bareLoop(sources),
    cold: () => product.coldScan(sources),
  })
  report.row("bare JSON.parse loop", bare.wall, "s")
  report.row("cold scan", cold.wall, "s")
  report.row("cold scan / bare loop, wall time", cold.wall / bare.wall, "x", 1)
  report.row("cold scan / bare loop, CPU time", cold.cpu / bare.cpu, "x")
  report.row("cold scan, peak memory", cold.peakMb, "MB", 250)
  report.row("log / transcripts, size", (100 * product.logBytes()) / bytes, "%", 10)

  const { empty, idle } = interleaved(11, {
    empty: product.emptyNode,
    idle: () => product.idleScan(sources, { usage: false }),
  })
  report.row("scan with nothing new", idle.wall * 1000, "ms")
  report.row("scan with nothing new / node -e 0", idle.wall / empty.wall, "x", 6)
}
