// Preloaded into the product's processes, as MEDDLE tells it: `clockShift` moves the clock, and `pauseBefore` has a
// worker stop itself just ahead of its `nth` write of that event, which is after its last look at the lease.
const fs = require("node:fs")

const { clockShift = 0, pauseBefore, nth = 1, pausedFile } = JSON.parse(process.env.MEDDLE)

const { now } = Date
Date.now = () => now() + clockShift

const { writeSync } = fs
let writes = 0
fs.writeSync = (descriptor, bytes, ...rest) => {
  if (pauseBefore && bytes.includes(`"_tag":"${pauseBefore}"`) && ++writes === nth) {
    fs.writeFileSync(pausedFile, String(process.pid))
    process.kill(process.pid, "SIGSTOP")
  }
  return writeSync(descriptor, bytes, ...rest)
}
