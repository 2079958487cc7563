// Tokens that say whose they are, and words so random that they can hardly be anything but a token.
import { atLeast, ID, REDACTED, START } from "./secret-values.ts"
import { matchAt } from "./spans.ts"

const ALPHANUMERIC = String.raw`[A-Za-z\d]`
const HEX = String.raw`[A-Fa-f\d]`
const CAPITALS = String.raw`[A-Z\d]`
const URL_SAFE = String.raw`[\w-]`
const BASE64 = String.raw`[\w+/=-]`

/** No word holds these prefixes, so they count even when glued to one. */
const UNMISTAKABLE_TOKENS = [
  String.raw`sk-ant-[a-z]{2,8}\d\d-${atLeast(8)}`,
  `gh[pousr]_${atLeast(20, ALPHANUMERIC)}`,
  `github_pat_${atLeast(20, String.raw`\w`)}`,
  String.raw`gl(?:pat|ptt|dt|rt|cbt|oas|soat|ft|ffct|imt|agent)-${atLeast(20)}(?:(?:\.\w\w)?\.\w{9})?`,
  String.raw`(?:xox[abeoprs]|xapp)-\d${atLeast(8)}`,
  `AIza${atLeast(35)}`,
  `GOCSPX-${atLeast(20)}`,
  String.raw`ya29\.${atLeast(20, String.raw`[\w.-]`)}`,
]
const WORD_START_TOKENS = [
  `sk-(?:ant|proj|svcacct|admin|or)-${atLeast(20)}`,
  String.raw`sk-${ALPHANUMERIC}{20}[\w-]*`,
  String.raw`(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z\d])[A-Z\d]{16}(?![A-Z\d])`,
  `(?:LTAI|sm_[aps]at_)${atLeast(16, ALPHANUMERIC)}`,
  `FLWSECK(?:_TEST)?-${atLeast(12)}`,
  `1//0${atLeast(30)}`,
  `(?:npm|hf|api_org)_${atLeast(30, ALPHANUMERIC)}`,
  `(?:[sr]k_(?:live|test|prod)|whsec)_${atLeast(10, ALPHANUMERIC)}`,
]
const COMMON_HINT =
  /sk-(?:\w{20}|ant|proj|svcacct|admin|or)|gh[pousr]_|_[aps]at_|LTAI|FLWSECK|gl[a-z]{2,5}-|xox|xapp|AIza|GOCSPX|ya29|A[KSB]IA|ACCA|A3T|1\/\/0|npm_|hf_|api_org_|k_(?:live|test|prod)|whsec/
const COMMON_TOKEN = new RegExp(`${UNMISTAKABLE_TOKENS.join("|")}|${START}(?:${WORD_START_TOKENS.join("|")})`, "g")

/** By provider: the pattern of its prefix, then the least length and the alphabet of the rest. */
const PROVIDERS: Readonly<Record<string, readonly [prefix: string, length: number, alphabet: string]>> = {
  "1Password secret key": [`A3-${CAPITALS}{6}-`, 29, String.raw`[A-Z\d-]`],
  "1Password service account": ["ops_eyJ", 40, BASE64],
  Adobe: ["p8e-", 32, URL_SAFE],
  age: ["AGE-SECRET-KEY-1", 58, CAPITALS],
  Airtable: [String.raw`pat${ALPHANUMERIC}{14}\.`, 64, HEX],
  "Amazon Bedrock": ["ABSK|bedrock-api-key-", 28, BASE64],
  Artifactory: ["AKCp|cmVmd", 59, ALPHANUMERIC],
  Atlassian: ["ATATT3", 100, BASE64],
  Authress: [String.raw`(?:sc|ext|scauth|authress)_\w{5,30}\.\w{4,6}\.acc[_-][\w-]{10,32}\.`, 30, BASE64],
  "Base64 of a JWT": ["ZXlK", 40, BASE64],
  Brevo: ["xkeysib-", 64, URL_SAFE],
  ClickHouse: [`4b1d(?!${HEX}{36})`, 38, ALPHANUMERIC],
  Clojars: ["CLOJARS_", 60, ALPHANUMERIC],
  Cloudflare: [String.raw`v1\.0-${HEX}{24}-`, 100, HEX],
  Databricks: ["dapi", 32, String.raw`[a-f\d-]`],
  "Defined Networking": ["dnkey-", 60, BASE64],
  DigitalOcean: ["do[opr]_v1_", 64, HEX],
  Discord: [String.raw`[MNO][\w-]{22,27}\.[\w-]{6,7}\.`, 27, URL_SAFE],
  Docker: ["dckr_(?:pat|oat)_", 20, URL_SAFE],
  Doppler: [String.raw`dp\.(?:pt|ct|sa|st(?:\.[\w-]{2,35})?)\.`, 40, ALPHANUMERIC],
  Dropbox: [String.raw`sl\.(?:u\.)?`, 130, BASE64],
  Duffel: ["duffel_(?:test|live)_", 43, BASE64],
  Dynatrace: [String.raw`dt0c01\.\w{24}\.`, 64, ALPHANUMERIC],
  EasyPost: ["EZ[AT]K", 54, ALPHANUMERIC],
  "Entra ID": [String.raw`[\w~.]{3}\dQ~`, 31, String.raw`[\w~.-]`],
  "Facebook app": [String.raw`\d{15,16}[|%]`, 27, URL_SAFE],
  "Facebook page": ["EAA[MC]", 100, ALPHANUMERIC],
  "Fly.io": ["fo1_|fm1[ar]_|fm2_", 43, BASE64],
  "Frame.io": ["fio-u-", 64, BASE64],
  GitLab: ["GR1348941|_gitlab_session=", 20, URL_SAFE],
  Grafana: ["eyJrIjoi|glc_|glsa_", 32, BASE64],
  Harness: [String.raw`[ps]at\.[\w-]{22}\.\w{24}\.`, 20, ALPHANUMERIC],
  Heroku: ["HRKU-", 36, URL_SAFE],
  Infracost: ["ico-", 32, ALPHANUMERIC],
  Intra42: ["s-s4t2(?:ud|af)-", 64, HEX],
  Linear: ["lin_api_", 40, ALPHANUMERIC],
  Mailchimp: [`${HEX}{32}-us`, 1, String.raw`\d`],
  Mailgun: ["key-", 32, HEX],
  MaxMind: [`${ALPHANUMERIC}{6}_(?=${ALPHANUMERIC}{29}_mmk)`, 33, String.raw`\w`],
  "New Relic": ["NR(?:AK|II|JS)-", 19, URL_SAFE],
  Notion: ["ntn_", 40, ALPHANUMERIC],
  Octopus: ["API-", 26, CAPITALS],
  OpenShift: ["sha256~", 43, URL_SAFE],
  Perplexity: ["pplx-", 48, ALPHANUMERIC],
  Plaid: ["access-(?:sandbox|development|production)-", 36, String.raw`[a-f\d-]`],
  PlanetScale: ["pscale_(?:tkn|oauth|pw)_", 32, String.raw`[\w=.-]`],
  Postman: ["PMAK-", 59, URL_SAFE],
  Prefect: ["pnu_", 36, ALPHANUMERIC],
  Pulumi: ["pul-", 40, HEX],
  PyPI: ["pypi-AgE", 50, URL_SAFE],
  ReadMe: ["rdme_", 70, ALPHANUMERIC],
  RubyGems: ["rubygems_", 48, HEX],
  Scalingo: ["tk-us-", 48, URL_SAFE],
  SendGrid: [String.raw`SG\.`, 66, String.raw`[\w=.-]`],
  Sentry: ["sntry[su]_", 64, BASE64],
  Shippo: ["shippo_(?:live|test)_", 40, HEX],
  Shopify: ["shp(?:at|ca|pa|ss)_", 32, HEX],
  Slack: ["xox[ar]-", 15, ALPHANUMERIC],
  Sonar: ["sq[apu]_", 40, ALPHANUMERIC],
  Sourcegraph: ["sgp_", 40, String.raw`\w`],
  Square: ["sq0(?:atp|csp)-|EAAA", 22, URL_SAFE],
  Supabase: ["sb_secret_|sbp_", 20, URL_SAFE],
  Tailscale: ["tskey-", 20, URL_SAFE],
  Telegram: [String.raw`(?:bot)?\d{5,16}:A`, 34, URL_SAFE],
  Terraform: [String.raw`${ALPHANUMERIC}{14}\.atlasv1\.`, 60, BASE64],
  Twilio: ["SK", 32, HEX],
  Typeform: ["tfp_", 40, String.raw`[\w=.-]`],
  Vault: [String.raw`hv[bsr]\.`, 24, URL_SAFE],
  Yandex: ["AQVN", 35, URL_SAFE],
}
const PROVIDER_TOKEN = new RegExp(
  `${START}(?:${Object.values(PROVIDERS)
    .map(([prefix, length, alphabet]) => `(?:${prefix})${atLeast(length, alphabet)}`)
    .join("|")})`,
  "g",
)
const RUN_CHARACTER = /[\w.~+/=:|%\\[;-]/
const REST_OF_RUN = new RegExp(`${RUN_CHARACTER.source}*`, "y")
const SHORTEST_TOKEN = 20
/** Letters that random text nearly always has and words seldom do. The table is tried only around these. */
const IRREGULAR = /\d[A-Za-z]|[a-z][A-Z]{2}/g
const WEBHOOK =
  /(hooks\.slack\.com\\?\/(?:services|workflows|triggers)\\?\/|discord(?:app)?\.com\/api\/webhooks\/|\.webhook\.office\.com\/webhookb2\/)[\w/@+-]{16}[\w/@+-]*/g

/** A whole word, which leaves out the parts of paths, addresses and file names. */
const LONE_WORD = /(?<=^|[=;]|\\[nrt])[\w-]{28,160}(?=[.:;]?$|\\[nrt"']|\\$)/g
/** Prefixes of identifiers that look random and open nothing. */
const PUBLIC_PREFIX =
  /^(?:(?:srv)?toolu|msg|req|resp|call|chatcmpl|session|user|org|price|prod|pk|sb_publishable|sha\d+)[_-]/
const KIND_OF_CHARACTER = /[a-z]+|[A-Z]+|\d+/g

/** Random text changes between small letters, capitals and digits at six characters in ten; a name at about three. */
const isNoise = (piece: string): boolean =>
  [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(piece)) &&
  (piece.match(KIND_OF_CHARACTER)?.length ?? 0) >= piece.length * 0.48

const isUnknownToken = (word: string): boolean =>
  !ID.test(word) &&
  !PUBLIC_PREFIX.test(word) &&
  /[A-Za-z\d]{14}/.test(word) &&
  [word.replace(/[_-]/g, ""), ...(word.match(/[A-Za-z\d]{20,}/g) ?? [])].some(isNoise)

const redactRun = (run: string): string =>
  run.replace(PROVIDER_TOKEN, REDACTED).replace(LONE_WORD, (word) => (isUnknownToken(word) ? REDACTED : word))

const redactIrregularRuns = (text: string): string => {
  let output = ""
  let done = 0
  IRREGULAR.lastIndex = 0
  while (IRREGULAR.test(text)) {
    let start = IRREGULAR.lastIndex
    const end = start + (matchAt(REST_OF_RUN, text, start)?.[0].length ?? 0)
    while (RUN_CHARACTER.test(text.charAt(start - 1))) start--
    IRREGULAR.lastIndex = end
    if (end - start < SHORTEST_TOKEN) continue
    const run = text.slice(start, end)
    const redacted = redactRun(run)
    if (redacted === run) continue
    output += text.slice(done, start) + redacted
    done = end
  }
  return output + text.slice(done)
}

export const redactTokens = (text: string): string => {
  const withoutHooks = text.includes("hook") ? text.replace(WEBHOOK, `$1${REDACTED}`) : text
  return redactIrregularRuns(
    COMMON_HINT.test(withoutHooks) ? withoutHooks.replace(COMMON_TOKEN, REDACTED) : withoutHooks,
  )
}
