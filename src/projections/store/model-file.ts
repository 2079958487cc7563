// A read model's file is a line that locates its root, then its parts, the root last. Each part is JSON with its own
// checksum, so a part can be trusted without reading the rest.
import manifest from "../../../package.json" with { type: "json" }
import { digest } from "../../events/ids.ts"
import type { Cursor } from "../../events/log/cursor.ts"
import { nodeDisk, type OpenFile } from "../../events/platform/disk.ts"
import { attempt } from "../../events/platform/files.ts"
import { bytesAt } from "../../events/platform/lines.ts"
import { type SnapshotName, snapshotPath } from "./snapshots.ts"

declare const holds: unique symbol

/** Where a saved value is: its offset, length and checksum. It is JSON itself, so one part can name another. */
export type Part<A> = string & { readonly [holds]?: A }

export type Save = <A>(value: A) => Part<A>
export type Load = <A>(part: Part<A>) => A

/** The file is damaged or gone, or has been replaced since its root was read. */
export class PartUnreadable extends Error {}

export interface OpenModel<Root> {
  /** The place in the log up to which it is known to be current. */
  readonly cursor: Cursor
  readonly ask: <A>(question: (root: Root, load: Load) => A) => A
}

interface Top<Root> {
  /** A model is made by much of the code, so no release trusts another's. */
  readonly release: string
  readonly cursor: Cursor
  readonly root: Root
}

const HEADER_BYTES = 40
const CHECKSUM_DIGITS = 8

const modelPath = (home: string, name: SnapshotName): string => snapshotPath(home, name, "model")

type ReadBytes = (offset: number, length: number) => Buffer | undefined

/** Parses each part once. */
const loaderOf = (readBytes: ReadBytes): Load => {
  const loaded = new Map<string, ReturnType<typeof JSON.parse>>()
  return (part) => {
    if (!loaded.has(part)) {
      const [offset, length, checksum] = part.split(" ")
      const bytes = readBytes(Number(offset), Number(length))
      if (!bytes || digest(bytes, CHECKSUM_DIGITS) !== checksum) throw new PartUnreadable()
      loaded.set(part, JSON.parse(bytes.toString()))
    }
    return loaded.get(part)
  }
}

/** The saved model, however far behind the log it is. Any fault in its root just means that there is none. */
export const openModel = <Root>(home: string, name: SnapshotName): OpenModel<Root> | undefined => {
  let file: OpenFile | undefined
  const readBytes: ReadBytes = (offset, length) =>
    attempt(() => {
      file ??= nodeDisk.open(modelPath(home, name), "read")
      return bytesAt(file.read, offset, Math.min(length, file.size()))
    })
  const load = loaderOf(readBytes)
  // The file stays open for one question only, since Windows cannot replace an open file.
  const thenClosed = <A>(use: () => A): A => {
    try {
      return use()
    } finally {
      file?.close()
      file = undefined
    }
  }
  const top = attempt(() => thenClosed(() => load<Top<Root>>(readBytes(0, HEADER_BYTES)?.toString().trim() ?? "")))
  if (top?.release !== manifest.version) return undefined
  return { cursor: top.cursor, ask: (question) => thenClosed(() => question(top.root, load)) }
}

/** Collects a model's parts as it is built. The finished model answers from the same bytes that its file gets. */
export const packModel = () => {
  const parts: Array<Buffer> = []
  let size = HEADER_BYTES
  const save: Save = (value) => {
    const bytes = Buffer.from(JSON.stringify(value))
    parts.push(bytes)
    size += bytes.length
    return `${size - bytes.length} ${bytes.length} ${digest(bytes, CHECKSUM_DIGITS)}`
  }
  const finish = <Root>(home: string, name: SnapshotName, cursor: Cursor, root: Root) => {
    const top = save<Top<Root>>({ release: manifest.version, cursor, root })
    const bytes = Buffer.concat([Buffer.from(`${top.padEnd(HEADER_BYTES - 1)}\n`), ...parts.splice(0)])
    const load = loaderOf((offset, length) => bytes.subarray(offset, offset + length))
    const opened: OpenModel<Root> = { cursor, ask: (question) => question(load(top).root, load) }
    return { opened, path: modelPath(home, name), bytes }
  }
  return { save, finish }
}
