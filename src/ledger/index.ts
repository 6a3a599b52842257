export { fold } from './fold/fold';
export { glance } from './gauge';
export { startJournal, type Journal } from './journal';
export { ledgerOf, type Additions } from './view/view';
