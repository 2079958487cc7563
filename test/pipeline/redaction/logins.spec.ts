import { expect, it } from "vitest"
import { redact } from "../../../src/pipeline/redaction/redact.ts"

it.for([
  "acmectl login -u admin -p %s",
  "sudo ./deploy.sh login -p '%s' --region eu",
  "npm-cli-login -p=%s",
  "backup-tool -u admin -p %s",
  "backup-tool -P %s --user admin",
  "lösenordet är %s",
  "adgangskoden er %s",
  "kata sandinya %s",
  "parola este %s",
  "пароль от базы %s",
  "the db password (staging) is %s",
  "The password for prod, by the way, is %s",
])("hides the password in: %s", (form) => {
  expect(redact(form.replace("%s", "Zq7hunter9"))).toBe(form.replace("%s", "[redacted]"))
})

it.for([
  "npm run login -p 3000",
  "docker run -u app -p 8080:80/tcp web",
  "mysql -u root -p shop2024",
  "after login mkdir -p build2",
  "git log -u -p release2",
  "pytest tests/login -p no:cacheprovider",
  "the password (hashed) is sha256",
])("keeps: %s", (text) => {
  expect(redact(text)).toBe(text)
})
