import { SPACED_LETTERS, UNSPACED_LETTERS } from "./scripts.ts"
import { EMAIL } from "./secret-values.ts"

const SPACED_NAME = String.raw`(?<=^|[^${SPACED_LETTERS}\d_.%+\\-]|\\[nrt]|\\(?![nrt]))[${SPACED_LETTERS}\d_.%+-]+`
const ADDRESS = new RegExp(
  String.raw`${SPACED_NAME}(?:@|%40)(?:[${SPACED_LETTERS}\d-]{1,63}\.){1,6}[${SPACED_LETTERS}]{2,24}(?![\w-]|\.\w|:[\w~/])`,
  "g",
)
const NOT_AN_ADDRESS =
  /^git@|@\d+(?:\.\d+)?x\.|@v?\d+\.\d|^[.+-]*@|\.(?:png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|patch|t?gz|service|socket|timer)$/

const UNSPACED = new RegExp(`[${UNSPACED_LETTERS}]`)
/** Nothing marks where a name starts in such a sentence, so a long run gives up only a name's length. */
const UNSPACED_NAME = String.raw`(?:(?<![${UNSPACED_LETTERS}])[${UNSPACED_LETTERS}]{1,8}|[${UNSPACED_LETTERS}]{4})\d{0,8}`
/** Known endings only: `请看@README.md` mentions a file, and a domain's end is not marked either. */
const ENDING = String.raw`(?:com|net|org|edu|gov|io|example|cn|jp|kr|tw|hk|th|sg)(?![\w-]|\.\w)|中[国國]|公司|网络|香港|台[灣湾]|在线|[广廣]告|测试|コム|みんな|テスト|한국|테스트|ไทย`
const UNSPACED_ADDRESS = new RegExp(
  String.raw`(?:${UNSPACED_NAME}|${SPACED_NAME})@(?:[${UNSPACED_LETTERS}A-Za-z\d-]{1,24}\.){1,4}(?:${ENDING})`,
  "g",
)

const redactAddress = (whole: string): string => (NOT_AN_ADDRESS.test(whole.replaceAll("%40", "@")) ? whole : EMAIL)

export const redactAddresses = (text: string): string => {
  const redacted = text.replace(ADDRESS, redactAddress)
  return UNSPACED.test(redacted) ? redacted.replace(UNSPACED_ADDRESS, redactAddress) : redacted
}
