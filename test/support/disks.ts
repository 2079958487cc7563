import { basename, dirname, join } from "node:path"

/** Whole numbers below a bound, the same for the same seed. */
export const seeded = (seed) => {
  let state = seed
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor(((Math.imul(state ^ (state >>> 15), 2246822519) >>> 0) / 2 ** 32) * bound)
  }
}

const failure = (code) => Object.assign(new Error(`simulated ${code}`), { code })

/** A disk in memory that knows what has been synced. `ignores` names sync calls that it only pretends to make. */
export const memoryDisk = ({ ignores = [] } = {}) => {
  let files = new Map()
  let syncedNames = new Map()
  const fileAt = (path) => {
    if (!files.has(path)) throw failure("ENOENT")
    return files.get(path)
  }
  const afterPowerCut = ({ bytes, synced }, random) => {
    const kept = Buffer.from(bytes.subarray(0, random(2) ? bytes.length : synced + random(bytes.length - synced + 1)))
    for (let faults = random(4); faults > 0 && kept.length > synced; faults--) {
      const from = synced + random(kept.length - synced)
      kept.fill(random(2) ? 0 : random(256), from, Math.min(kept.length, from + 1 + random(200)))
    }
    return { bytes: kept, synced: kept.length }
  }
  return {
    open: (path, mode) => {
      if (mode === "create" && !files.has(path)) files.set(path, { bytes: Buffer.alloc(0), synced: 0 })
      const file = fileAt(path)
      return {
        read: (into, position) => (position < file.bytes.length ? file.bytes.copy(into, 0, position) : 0),
        append: (bytes) => {
          file.bytes = Buffer.concat([file.bytes, bytes])
          return bytes.length
        },
        size: () => file.bytes.length,
        sync: () => {
          if (!ignores.includes("sync")) file.synced = file.bytes.length
        },
        close: () => {},
      }
    },
    list: (folder) => [...files.keys()].filter((path) => dirname(path) === folder).map((path) => basename(path)),
    makeDirectory: () => {},
    syncDirectory: () => {
      if (!ignores.includes("syncDirectory")) syncedNames = new Map(files)
    },
    link: (existing, name) => {
      if (files.has(name)) throw failure("EEXIST")
      files.set(name, fileAt(existing))
    },
    remove: (path) => void files.delete(path),
    freeBytes: () => Number.POSITIVE_INFINITY,

    bytes: (path) => fileAt(path).bytes,
    put: (path, bytes) => {
      files.set(path, { bytes: Buffer.from(bytes), synced: bytes.length })
      syncedNames.set(path, files.get(path))
    },
    text: (folder) =>
      [...files].flatMap(([path, { bytes }]) => (path.startsWith(join(folder)) ? [String(bytes)] : [])).join("\n"),
    /** Each unsynced change of name is kept or undone, and unsynced bytes are dropped or garbled. */
    cutPower: (random) => {
      const survivors = [...new Set([...files.keys(), ...syncedNames.keys()])].flatMap((path) => {
        const file = (random(2) ? files : syncedNames).get(path)
        return file ? [[path, afterPowerCut(file, random)]] : []
      })
      files = new Map(survivors)
      syncedNames = new Map(survivors)
    },
  }
}

/** Passes every I/O call of a disk through `around(name, call, args)`. */
export const intercepted = (disk, around) => {
  const wrap = (calls) =>
    Object.fromEntries(
      Object.entries(calls).map(([name, call]) => [
        name,
        (...args) => {
          const result = around(name, call, args)
          return name === "open" ? wrap(result) : result
        },
      ]),
    )
  return wrap(disk)
}

/**
 * Fails call number `n` with an error code. With "short" it cuts that write in half; with "crash" it does that too,
 * and no later call has any effect, as if the process had been killed there.
 */
export const failingAt = (disk, n, fault) => {
  let calls = 0
  const state = { reached: false, struck: false }
  const failing = intercepted(disk, (name, call, args) => {
    calls += 1
    state.reached ||= calls === n
    if (calls !== n && !(fault === "crash" && calls > n)) return call(...args)
    const tears = calls === n && name === "append" && (fault === "short" || fault === "crash")
    if (fault === "short" && !tears) return call(...args)
    state.struck = true
    if (tears) return call(args[0].subarray(0, args[0].length >> 1))
    if (name === "close") call()
    throw failure(fault === "crash" ? "EIO" : fault)
  })
  return Object.assign(state, { disk: failing })
}
