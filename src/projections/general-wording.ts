/** As an order, and not as in "it never loads". */
const ALWAYS = /(?:^|[.!?;:,] +|\b(?:please|should|must|we|to|and) +)(?:always|never)\b(?! ?mind)/i
const FROM_NOW_ON = /\b(?:from now on|going forward|in (?:the )?future,|as a rule|(?:i|we) prefer|we (?:only )?use)\W/i

/** Whether the words themselves say that they hold for all future work. */
export const isGeneral = (text: string): boolean => ALWAYS.test(text) || FROM_NOW_ON.test(text)
