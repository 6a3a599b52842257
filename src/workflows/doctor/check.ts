import { plural } from '../../ledger/text';

export interface Diagnosis {
  version: string;
  runtime: string;
  checks: Check[];
}

export interface Check {
  subject: string;
  facts: string[];
  problems: Problem[];
}

/** An `error` is something set up that does not work. `advice` is something that could work better. */
export interface Problem {
  severity: 'error' | 'advice';
  what: string;
  fix: string;
}

export function errorsIn({ checks }: Diagnosis): number {
  return checks.flatMap(({ problems }) => problems).filter(({ severity }) => severity === 'error').length;
}

export function diagnosisText(diagnosis: Diagnosis): string {
  const errors = errorsIn(diagnosis);
  const sections = diagnosis.checks.map(({ subject, facts, problems }) => {
    const troubles = problems.flatMap(({ severity, what, fix }) => [
      `${severity === 'error' ? 'Problem' : 'Note'}: ${what}`,
      `  Fix: ${fix}`,
    ]);
    return [subject, ...facts, ...troubles].join('\n  ');
  });
  return [
    `Session Distiller ${diagnosis.version}, ${diagnosis.runtime}`,
    ...sections,
    errors > 0 ? `${plural(errors, 'problem')} found.` : 'No problems found.',
  ].join('\n\n');
}
