import { basename } from "node:path"
import { fields, text } from "../../events/json.ts"
import { isSamePath } from "../../events/paths.ts"
import { jsonFields } from "../../events/platform/files.ts"
import {
  type Deed,
  deedOf,
  type RecentCall,
  subagentFiles,
  type ThreadFile,
  tailHolds,
  tailOf,
  threadFile,
} from "../../pipeline/claude-code/transcripts/recent-calls.ts"

/** The call that Claude Code is about to make. */
export interface GuardCall {
  readonly deed: Deed
  readonly id: string
  readonly cwd: string
  /** The main conversation's, in a subagent too. */
  readonly transcript: string
  readonly agent: string | undefined
}

/** `undefined` for anything but a shell call or an edit. */
export const guardCallOf = (sent: string): GuardCall | undefined => {
  const input = jsonFields(sent)
  const deed = deedOf(text(input.tool_name) ?? "", fields(input.tool_input))
  return (
    deed && {
      deed,
      id: text(input.tool_use_id) ?? "",
      cwd: text(input.cwd) ?? "",
      transcript: text(input.transcript_path) ?? "",
      agent: text(input.agent_id),
    }
  )
}

export interface SessionFiles {
  /** That of the thread that makes the call. A session that is not saved has none. */
  readonly own: ThreadFile | undefined
  /** The latest first. */
  readonly others: ReadonlyArray<ThreadFile>
}

const filesNow = ({ transcript, agent }: GuardCall): SessionFiles => {
  const main = threadFile(transcript)
  const all = main ? [main, ...subagentFiles(transcript)] : []
  const own = agent === undefined ? main : all.find(({ path }) => basename(path) === `agent-${agent}.jsonl`)
  return { own, others: all.filter((file) => file !== own).sort((a, b) => b.modifiedAt - a.modifiedAt) }
}

const WRITE_LAG_MS = 400
const LOOK_EVERY_MS = 10
const OWN_CALL_BYTES = 100_000

const sleep = (milliseconds: number): void =>
  void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds)

/**
 * Claude Code writes its rows in batches, so after a quick reply the last results may not be on the disk yet, and a
 * refused commit would pass for one that was made. Once the call itself is there, so is all that came before its reply.
 */
export const sessionFilesOf = (call: GuardCall, pause: (milliseconds: number) => void = sleep): SessionFiles => {
  const isBehind = ({ own, others }: SessionFiles): boolean => {
    // A subagent's file is not there until its first batch.
    if (own === undefined) return others.length > 0
    return Date.now() - own.modifiedAt < WRITE_LAG_MS && !tailHolds(own, OWN_CALL_BYTES, call.id)
  }
  let files = filesNow(call)
  for (let waited = 0; waited < WRITE_LAG_MS && isBehind(files); waited += LOOK_EVERY_MS) {
    pause(LOOK_EVERY_MS)
    files = filesNow(call)
  }
  return files
}

export const isSameDeed = (a: Deed, b: Deed): boolean =>
  a.kind === "shell" ? b.kind === "shell" && a.command === b.command : b.kind === "edit" && isSamePath(a.path, b.path)

/** The call itself may be on the disk already, and so may those that follow it in the same response. */
export const callsBefore = (call: GuardCall, calls: ReadonlyArray<RecentCall>): ReadonlyArray<RecentCall> => {
  const itself = calls.findLastIndex(({ id }) => id === call.id)
  const found = calls[itself]
  // Some gateways use the same ids in every response.
  return found && !found.failure && isSameDeed(found.deed, call.deed) ? calls.slice(0, itself) : calls
}

export interface Past {
  /** In time order, with no gap before the call. */
  readonly calls: ReadonlyArray<RecentCall>
  /** Whether they go back to the session's start. */
  readonly isWhole: boolean
}

/** What came before a call in all of its session's threads, as far back as `maxBytes` reach. */
export const pastOf = (call: GuardCall, own: ThreadFile, others: ReadonlyArray<ThreadFile>, maxBytes: number): Past => {
  // A long thread must leave the others something, or their latest calls would be unknown.
  const othersBytes = others.reduce((sum, { size }) => sum + size, 0)
  const ownBytes = Math.min(own.size, Math.max(maxBytes / 2, maxBytes - othersBytes))
  const tail = tailOf(own, ownBytes)
  const calls = [...callsBefore(call, tail.calls)]
  let { wholeAfter } = tail
  let bytesLeft = maxBytes - ownBytes
  for (const [at, file] of others.entries()) {
    if (file.modifiedAt < wholeAfter) break
    const isOnlyOneLeft = (others[at + 1]?.modifiedAt ?? -Infinity) <= wholeAfter
    const share = Math.min(file.size, isOnlyOneLeft ? bytesLeft : Math.floor(bytesLeft / 2))
    const other = tailOf(file, share)
    calls.push(...other.calls)
    wholeAfter = Math.max(wholeAfter, other.wholeAfter)
    bytesLeft -= share
  }
  const distinct = new Map(calls.filter(({ at }) => at > wholeAfter).map((each) => [each.key, each]))
  return { calls: [...distinct.values()].sort((a, b) => a.at - b.at), isWhole: wholeAfter === -Infinity }
}
