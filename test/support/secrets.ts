// Assembled at run time, so that the repository holds nothing a scanner would take for a live key.
const body = (length, alphabet = "q7Zk2XwB9mT4vR8nJ3cL6pH5dF1sG") =>
  Array.from({ length }, (_, at) => alphabet[(at * 5 + length) % alphabet.length]).join("")

const planted = (name, secret, around = (value) => value) => ({ name, text: around(secret), secret })
const token = (name, prefix, length, alphabet = undefined) =>
  planted(name, body(length, alphabet), (value) => prefix + value)
const edge = (which) => `-----${which} RSA PRIVATE ${"KEY"}-----`
const password = ["plum", "Tree", "42"].join("")
const phrase = "maple otter violin"

/** One secret of each shape: `text` is how it appears, and `secret` is the part of it that must vanish. */
export const plantedSecrets: { name: string; text: string; secret: string }[] = [
  planted("private key", body(64), (v) => [edge("BEGIN"), v, v, "Qw==", edge("END")].join("\n")),
  planted("private key with escapes", body(63), (v) => [edge("BEGIN"), v, v, edge("END")].join("\\n")),
  planted("private key without its end", body(62), (v) => [edge("BEGIN"), v, v].join("\r\n")),
  planted("private key without its start", body(61), (v) => [v, v, "Qw==", edge("END")].join("\n")),
  planted("private key in a listing", body(60), (v) => `1\t${edge("BEGIN")}\n     2\t${v}\n     3\t${edge("END")}`),
  planted("encrypted private key", body(59), (v) =>
    [edge("BEGIN"), "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,0A", "", v, edge("END")].join("\n"),
  ),
  token("Anthropic key", "sk-ant-api03-", 95),
  token("Anthropic OAuth token", "sk-ant-oat01-", 94),
  token("OpenAI key", "sk-", 48),
  token("OpenAI project key", "sk-proj-", 80),
  token("GitHub token", "ghp_", 36),
  token("GitHub fine-grained token", "github_pat_", 82),
  token("GitLab token", "glpat-", 20),
  token("Slack token", "xoxb-12-", 24),
  token("Slack webhook", "https://hooks.slack.com/services/T0/B0/", 25),
  token("AWS key id", "AKIA", 16, "Q7ZK2XWB3MT4V"),
  token("AWS secret key", "aws_secret_access_key = ", 40),
  token("Google key", "AIza", 35),
  token("Google OAuth token", "ya29.", 70),
  token("npm token", "npm_", 37),
  token("npmrc token", "//registry.example.com/:_authToken=", 33),
  token("Stripe key", "sk_live_", 26),
  token("Hugging Face token", "hf_", 34),
  token("JWT", `eyJ${body(17)}.eyJ${body(30)}.`, 43),
  token("bearer credential", "Bearer ", 31),
  token("token header", "Authorization: token ", 28),
  token("key header", "X-Api-Key: ", 27),
  token("cookie header", "Cookie: theme=dark; sid=", 23),
  token("query parameter", "https://example.com/v1?page=2&key=", 22),
  token("variable ending in KEY", "MAPS_KEY=", 21),
  planted("basic credential", btoa(`sam:${password}`), (v) => `Basic ${v}`),
  planted("curl user", password, (v) => `curl -u sam:${v} localhost`),
  planted("quoted curl user", phrase, (v) => `curl --user 'sam:${v}' localhost`),
  planted("URL password", password, (v) => `postgres://sam:a@${v}@db.example.com:5432/app`),
  planted("URL token", body(32), (v) => `https://${v}@localhost/x.git`),
  planted("variable", password, (v) => `export DB_PASSWORD=${v}`),
  planted("variable with punctuation", password, (v) => `DB_PASS=a&b#c,${v}`),
  planted("quoted variable", phrase, (v) => `APP_SECRET="${v}"`),
  planted("JSON key", phrase, (v) => JSON.stringify({ clientSecret: `a"${v}` })),
  planted("escaped JSON key", phrase, (v) => JSON.stringify(JSON.stringify({ password: `a"${v}` }))),
  planted("YAML key", password, (v) => `db:\n  password: ${v}`),
  planted("YAML phrase", phrase, (v) => `db:\n  passphrase: ${v}\n`),
  planted("TOML key", password, (v) => `api_key = '${v}'`),
  planted("flag", password, (v) => `login --password ${v}`),
  planted("flag with equals", password, (v) => `login --token=${v}`),
  planted("flag in a list", password, (v) => JSON.stringify(["--password", v])),
  planted("triple-quoted value", phrase, (v) => `password = """${v}"""`),
  planted("XML element", password, (v) => `<password>${v}</password>`),
  planted("Dockerfile variable", password, (v) => `ENV API_TOKEN ${v}`),
  planted("URL password with a slash", password, (v) => `redis://:a/${v}@localhost`),
  planted("key as curl user", body(19), (v) => `curl -u ${v}: localhost`),
  token("variable with a qualifier", "API_KEY_MAPS=", 18),
  planted("mysql flag", password, (v) => `mysql -u root -p${v}`),
  planted("email address", "sam.lee+ci@example.co.uk"),
]
