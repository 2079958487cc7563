import * as Schema from "effect/Schema"

const ADVICE: Readonly<Record<string, string>> = {
  ENOSPC: "The disk is full. Free some space",
  EDQUOT: "The disk quota is used up. Free some space",
  ESHORTWRITE: "The disk may be full. Free some space",
  EROFS: "It is on a read-only disk. Set VIBESENPAI_HOME to a writable folder",
  EACCES: "It is read-only for this user. Mend its permissions, or set VIBESENPAI_HOME to a writable folder",
  EPERM: "It is read-only for this user. Mend its permissions, or set VIBESENPAI_HOME to a writable folder",
  ENOTDIR: "It is not a folder. Set VIBESENPAI_HOME to a writable folder",
  EEXIST: "It is not a folder. Set VIBESENPAI_HOME to a writable folder",
}

export class StoreFailed extends Schema.TaggedError<StoreFailed>()("StoreFailed", {
  home: Schema.String,
  code: Schema.String,
  detail: Schema.String,
}) {
  get advice(): string {
    return ADVICE[this.code] ?? "Check that disk, or set VIBESENPAI_HOME to a folder on another"
  }

  override get message(): string {
    return `Cannot use the store at ${this.home} (${this.detail}). ${this.advice}.`
  }
}

/** The file that a cursor points into was sealed or removed. Start again from the current one. */
export class LogMoved extends Schema.TaggedError<LogMoved>()("LogMoved", {}) {
  override get message(): string {
    return "The log was rewritten by `forget` or an upgrade while this command ran. Run it again."
  }
}
