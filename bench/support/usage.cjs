// Preloaded into a measured process, which then reports its CPU time and peak memory on descriptor 3.
const { readFileSync, writeSync } = require("node:fs")

// On Linux, maxRSS starts from the memory of the parent that forked, so the process's own mark is read instead.
const peakKibibytes = () =>
  process.platform === "linux"
    ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "latin1"))[1])
    : process.resourceUsage().maxRSS

if (require("node:worker_threads").isMainThread) {
  process.on("exit", () => {
    const { user, system } = process.cpuUsage()
    writeSync(3, JSON.stringify({ cpu: (user + system) / 1e6, peakMb: (peakKibibytes() * 1024) / 1e6 }))
  })
}
