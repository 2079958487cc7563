// The log's every I/O call, so that tests can fail or lose any one of them. Calls throw Node's own errors.
//   In an Effect:   const disk = yield* Disk
//   In plain code:  take a `Disk` as a parameter
// `withFile(nodeDisk.open(path, "read"), …)` also reads part of any other file. For whole files, see files.ts.

import * as fs from "node:fs"
import { dirname } from "node:path"
import * as Context from "effect/Context"
import * as Predicate from "effect/Predicate"
import { remove } from "./files.ts"
import type { ReadAt } from "./lines.ts"

export interface OpenFile {
  readonly read: ReadAt
  /** One write at the end of the file. It may be short. */
  readonly append: (bytes: Buffer) => number
  readonly size: () => number
  readonly sync: () => void
  readonly close: () => void
}

export interface Disk {
  readonly open: (path: string, mode: "read" | "append" | "create") => OpenFile
  readonly list: (directory: string) => ReadonlyArray<string>
  readonly makeDirectory: (directory: string) => void
  readonly syncDirectory: (directory: string) => void
  /** Gives a file a second name, and fails if that name is taken. */
  readonly link: (existing: string, name: string) => void
  readonly remove: (path: string) => void
  readonly freeBytes: (directory: string) => number
}

const { O_APPEND, O_CREAT, O_RDONLY, O_RDWR } = fs.constants
const FLAGS = { read: O_RDONLY, append: O_RDWR | O_APPEND, create: O_RDWR | O_APPEND | O_CREAT }

export const withFile = <A>(file: OpenFile, use: (file: OpenFile) => A): A => {
  try {
    return use(file)
  } finally {
    file.close()
  }
}

export const nodeDisk: Disk = {
  open: (path, mode) => {
    const descriptor = fs.openSync(path, FLAGS[mode], 0o600)
    return {
      read: (into, position) => fs.readSync(descriptor, into, 0, into.length, position),
      append: (bytes) => fs.writeSync(descriptor, bytes),
      size: () => fs.fstatSync(descriptor).size,
      sync: () => fs.fsyncSync(descriptor),
      close: () => fs.closeSync(descriptor),
    }
  },
  list: (directory) => fs.readdirSync(directory),
  makeDirectory: (directory) => {
    const firstMade = fs.mkdirSync(directory, { recursive: true, mode: 0o700 })
    // A synced file is still lost with its folder, unless the folder's own name is on disk.
    for (let made = directory; firstMade !== undefined && made.length >= firstMade.length; made = dirname(made)) {
      nodeDisk.syncDirectory(dirname(made))
    }
  },
  syncDirectory: (directory) => {
    // Windows cannot open a directory, and journals its entries itself.
    if (process.platform !== "win32") withFile(nodeDisk.open(directory, "read"), (opened) => opened.sync())
  },
  link: fs.linkSync,
  remove,
  freeBytes: (directory) => {
    const { bavail, bsize } = fs.statfsSync(directory)
    return bavail * bsize
  },
}

export const Disk = Context.Reference<Disk>("vibesenpai/events/Disk", { defaultValue: () => nodeDisk })

export const errorCode = (error: unknown): string =>
  Predicate.hasProperty(error, "code") && Predicate.isString(error.code) ? error.code : "UNKNOWN"

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** A short write is never completed: another writer's commit may already follow it. */
export const appendWhole = (file: OpenFile, bytes: Buffer): void => {
  if (file.append(bytes) !== bytes.length) {
    throw Object.assign(new Error("the disk took only part of a write"), { code: "ESHORTWRITE" })
  }
}
