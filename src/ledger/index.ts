export { fold } from './fold/fold';
export { startJournal, type Journal } from './journal';
export { glance } from './view/glance';
export { ledgerOf, type Additions } from './view/view';
