import type { Evidence } from '../inbox';

/**
 * A command that changes something but by which no procedure is recognised: a file or git command, a loop, or one that cannot
 * be given as it ran. It belongs to a procedure only if every round had it in the same place.
 */
export interface SideStep {
  /** The program and its subcommand. */
  kind: string;
  /** Absent where its arguments cannot be repeated. */
  step?: string;
  evidence: Evidence;
}

/** `before` and `after` are absent from what releases up to 0.4.0 observed. */
export interface Flanked {
  step: string;
  before?: SideStep[];
  after?: SideStep[];
}

/** Stands for arguments that a person must fill in. */
export const BLANK = ' …';

/** The steps of a series, which all of `rounds` share, with the side steps that they all have around them. */
export function procedureOf(rounds: Flanked[][]): (string | SideStep)[] {
  const known = rounds.filter(([first]) => first?.before);
  const shared = (sideOf: (round: Flanked[]) => SideStep[] | undefined): SideStep[] => {
    const [first = [], ...others] = known.map((round) => sideOf(round) ?? []);
    return others
      .reduce(sharedBy, first)
      .filter((side, at, all) => at === all.findLastIndex((other) => textOf(other) === textOf(side)));
  };
  return [
    ...(rounds[0] ?? []).flatMap(({ step }, at) => [...shared((round) => round[at]?.before), step]),
    ...shared((round) => round.at(-1)?.after),
  ];
}

export function textOf(step: string | SideStep): string {
  return typeof step === 'string' ? step : (step.step ?? step.kind + BLANK);
}

function sharedBy(one: SideStep[], other: SideStep[]): SideStep[] {
  const isIn = (sides: SideStep[], { step }: SideStep): boolean => !!step && sides.some((it) => it.step === step);
  const otherKinds = new Set(other.filter((side) => !isIn(one, side)).map(({ kind }) => kind));
  return one.flatMap((side) => {
    if (isIn(other, side)) return side;
    return otherKinds.has(side.kind) ? { ...side, step: undefined } : [];
  });
}
