// Builds dist/, after installing the tools that are missing. With --if-changed, a current build is left as it is.
import { isBuiltFrom, markBuiltFrom, sourcesFingerprint } from "./build/fingerprint.mjs"
import "./install-tools.mjs"

const fingerprint = sourcesFingerprint()
if (!(process.argv.includes("--if-changed") && isBuiltFrom(fingerprint))) {
  // It imports esbuild, which may only now be there.
  const { writeDist } = await import("./build/dist.mjs")
  await writeDist()
  markBuiltFrom(fingerprint)
}
