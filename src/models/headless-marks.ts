/** The start of the name of the scratch folder in which an agent runs as our model. */
export const HEADLESS_FOLDER = 'distill-headless-';

/** Set to 1 in such a run, so that our own hooks do nothing there. */
export const HEADLESS_VARIABLE = 'DISTILL_HEADLESS';
