import type { RuleId } from "../../events/ids.ts"
import type { Check, NoCheck } from "../../events/rule-checks.ts"
import type { Session } from "../sessions/sessions.ts"

/** One of the user's rules as it now stands, in one project. A rule in their own files is one of these in each. */
export interface Rule {
  /** It stays the same when the rule moves within its file, or other lines change. */
  readonly id: RuleId
  readonly project: string
  /** The instruction file's whole path. */
  readonly file: string
  readonly line: number
  /** Its own words, redacted. */
  readonly text: string
  readonly check: Check | null
  /** Set exactly when it has no check. */
  readonly noCheck: NoCheck | null
  /** The globs that its file loads for, if not for every file. */
  readonly scope: ReadonlyArray<string>
  /** The scripts and paths that it names, and that the project was last seen to lack. */
  readonly gone: ReadonlyArray<string>
  /** The hash of the request in which the model read it. */
  readonly compiledIn?: string
}

/** A script of the project's, or a git hook, and the command lines that it runs in turn. */
export interface Script {
  /** As it would be typed: `npm run check`, `make ci`, or `git commit` for the hooks that a commit runs. */
  readonly command: string
  readonly runs: ReadonlyArray<string>
}

/** A project's rules, with what is needed to replay them. */
export interface Rulebook {
  readonly rules: ReadonlyArray<Rule>
  readonly scripts: ReadonlyArray<Script>
  /** The instruction files that the judge has yet to read in full, and those that it cannot read, with why. */
  readonly unread: ReadonlyArray<{ readonly file: string; readonly refusal: string | null }>
  readonly lineHashesOf: (rule: Rule) => ReadonlyArray<string>
  /** From when a rule bound the agent in a session, or `undefined` if it never did. */
  readonly boundFrom: (rule: Rule, session: Session) => number | undefined
}
