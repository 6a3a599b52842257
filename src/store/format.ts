/** The newest format of the store that this version reads and writes. */
export const FORMAT = 1;
