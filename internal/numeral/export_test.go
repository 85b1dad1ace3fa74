package numeral

const MaxChars = maxChars
