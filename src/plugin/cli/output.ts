import * as Effect from "effect/Effect"
import { type Page, terminalPage } from "../terminal/page.ts"
import { inertJson } from "../views/plain.ts"

/** Waits until the text is taken, so that a slow pipe holds no more than one write. */
export const write = (text: string, stream: NodeJS.WriteStream = process.stdout): Effect.Effect<void> =>
  Effect.callback<void>((resume) => void stream.write(text, () => resume(Effect.void)))

export const print = (render: (page: Page) => ReadonlyArray<string>): Effect.Effect<void> =>
  Effect.suspend(() => write(`${render(terminalPage()).join("\n")}\n`))

export const say = (text: string): Effect.Effect<void> => print((page) => page.paragraph(text))

export const printJson = (value: unknown): Effect.Effect<void> => write(`${inertJson(value, 2)}\n`)

/** Progress and asides go to stderr, so that stdout holds the result alone. */
export const aside = (text: string): Effect.Effect<void> =>
  Effect.suspend(() => write(`${terminalPage(process.stderr).paragraph(text).join("\n")}\n`, process.stderr))
