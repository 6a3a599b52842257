/** What lines stand under within their sections, in the order in which it is shown. */
export const CAPTIONS = {
  tools: 'Recorded by tools',
  story: 'Past exchanges, oldest first',
  rules: "Standing rules, in the user's words",
  remarks: 'The user also said, and it may still apply',
  answers: "The user's answers to the agent's questions",
  earlierPlan: 'From an earlier plan',
  plan: 'The approved plan',
  finishedPlan: 'The approved plan, on which the agent has since reported',
  proposal: "The agent's plan, with no approval seen",
  lessons: "The agent's decisions and findings",
  request: 'More of the open request',
  progress: "The agent's progress on it",
  afterwards: 'What the agent has said since',
  standing: 'Where it stands',
  next: 'Next',
  latest: 'The last exchange',
} as const;

export type Group = keyof typeof CAPTIONS;
