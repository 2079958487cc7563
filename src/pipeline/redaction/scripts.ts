// Ranges for character classes. They are spelled out because `\p{…}` needs the `u` flag, which makes a search slower.

/** Letters of the scripts that put a space after a word: Latin, Greek, Cyrillic, Hebrew, Arabic, Indic and others. */
export const SPACED_LETTERS = String.raw`A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0300-\u0588\u05d0-\u05ea\u0620-\u0669\u066e-\u06d3\u0900-\u0963\u0966-\u0dff\u10a0-\u10ff\u1200-\u135a\u1e00-\u1fff`

/** Letters that may follow a name with no space: Thai, Lao, Burmese, Khmer, kana, Han and Hangul. */
export const UNSPACED_LETTERS = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af`

/** Dashes, curly quotes, and the punctuation of Arabic, Indic and East Asian text. */
export const WIDE_PUNCTUATION = String.raw`\u060c\u061b\u061f\u0964\u2013-\u2026\u3001-\u3004\u3008-\u303f\uff01-\uff65`
