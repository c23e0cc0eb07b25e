/** "Skbk", which tells a library from any other SQLite file. */
export const APPLICATION_ID = 0x536b626b

/** The version of a library's tables. */
export const LAYOUT = 1
