import { expect, it } from "vitest"
import { redact } from "../../../src/pipeline/redaction/redact.ts"
import { sampleToken, tokenForms } from "../../support/token-forms.ts"

it.each(Object.entries(tokenForms))("hides a token of %s with no name beside it", (_name, form) => {
  for (let seed = 1; seed <= 20; seed++) {
    expect(redact(`Use ${sampleToken(form, seed)} here.`)).toMatch(
      /^Use (?:https:\/\/\S+\/|xoxe\.)?\[redacted\] here\.$/,
    )
  }
})

it("hides a random word of no known provider, but not as part of a path", () => {
  const word = sampleToken("<a40>", 1)
  expect(redact(`run acme_${word} '${word}' /d/${word}/edit`)).toBe(`run [redacted] '[redacted]' /d/${word}/edit`)
})
