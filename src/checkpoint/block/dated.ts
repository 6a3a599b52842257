import { SECTION, type BlockLine } from './format';
import { minuteOf } from './heading';

/** How our own lines begin where they tell how things stand at the moment of a save. */
const MOMENTARY = new Map<string, RegExp>([
  [SECTION.state, /^(?=[*_]{2}State:)/],
  [SECTION.current, /^[-*+] (?=Last request|Last test run|Agent said last|No request or step is open)/],
  [SECTION.next, /^[-*+] (?=(?:Start|Finish) the current step)/],
  [SECTION.debugging, /^[-*+] (?=Failing(?::| with exit code))/],
  [SECTION.processes, /^[-*+] (?=(?:Running|Not seen to end)[,:]|Subagent that has not reported)/],
  [
    SECTION.pending,
    /^[-*+] (?=(?:Uncommitted in|Not pushed from|Stashed in|HEAD is detached in|The sync of) [`o]|A [a-z -]{1,30} is under way in `|Asked of the user, not yet)/,
  ],
]);

/** Such a line stays once a person has added to it, so it says which moment it tells of. */
export function dated(line: BlockLine, savedAt: number): BlockLine {
  const opening = line.byHand && MOMENTARY.get(line.section);
  return opening ? { ...line, text: line.text.replace(opening, `$&As of ${minuteOf(savedAt)}: `) } : line;
}
