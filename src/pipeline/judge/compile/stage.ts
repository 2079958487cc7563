// The opening stage: the model reads each section of an instruction file once, and gives its rules their checks.
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import { filesToCompile } from "../../../projections/jobs/queue.ts"
import type { UnreadFile } from "../../../projections/jobs/unread-files.ts"
import { scriptsToSend } from "../../../projections/rules/excluded-files.ts"
import { readLines } from "../../../projections/rules/rulebook-lines.ts"
import type { Queue } from "../queue.ts"
import { defineStage, type Stage, type Waiting } from "../stage.ts"
import { type Habits, readHabits } from "./habits.ts"
import { compileRequest, RULES } from "./prompt.ts"
import { type CompileBatch, readRules } from "./read-answer.ts"
import { compileRecipe, linesOf, runsOf } from "./recipe.ts"

const waiting: Stage<CompileBatch>["waiting"] = () => {
  const sampled = new Map<string, Habits>()

  /** `asked` has the sections of the plan's earlier requests, which another checkout or file may share. */
  const requestsFor = Effect.fnUntraced(function* (queue: Queue, file: UnreadFile, asked: Set<string>) {
    const { project, known } = file
    const due = file.due.filter(({ hash }) => asked.size < asked.add(hash).size)
    const lines = due.length > 0 ? yield* readLines(known.project, known.file, known.contentHash) : undefined
    if (!lines) return []
    // A change of settings may have withdrawn some of the sessions that were sampled.
    const key = `${queue.state.version} ${project}`
    const habits = sampled.get(key) ?? (yield* readHabits(queue, file.conversations))
    sampled.set(key, habits)
    const scripts = scriptsToSend(queue.state, project)
    const threads = [...new Set([file.thread, ...habits.threads])]
    return runsOf(lines, due).map((run): Waiting<CompileBatch> => {
      const recipe = compileRecipe({ file, lines, scripts, habits }, run)
      const own = run.map((section) => linesOf(lines, section))
      return { recipe, threads, load: Effect.succeed({ recipe, threads, project, lines: own }) }
    })
  })

  return (queue) => {
    const asked = new Set<string>()
    return Stream.fromIterable(filesToCompile(queue.state, queue.scope)).pipe(
      Stream.flatMap((file) => Stream.fromIterableEffect(requestsFor(queue, file, asked))),
    )
  }
}

export const compileStage = defineStage<CompileBatch>({
  waiting,
  request: ({ recipe }) => compileRequest(recipe),
  read: (batch, answer, request) => Result.map(RULES.decode(answer), (said) => [readRules(request, batch, said)]),
  rebuild: (recipe) => (recipe.stage === "compile" ? Effect.succeed(compileRequest(recipe)) : undefined),
})
