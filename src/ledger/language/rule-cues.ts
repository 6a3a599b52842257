import { cue, pattern } from './patterns';

/** Where an order can begin: at the start of a sentence or of a clause. */
const CLAUSE = String.raw`(?:^|[,;:(—–]\s*|\s-\s|\b(?:and|but|so|just|please|pls|plz|btw|fyi|also|then|no)\s+)`;
const ORDER = String.raw`(?:ask|check|confirm|tell|show|run|use|add|append|write|put|keep|make|wait|stop|get|let|list|say|give|
  update|create|take|mention|include|explain|mask|redact|replace|flag|warn|leave|open|read|commit|mark|note|start|end)\b`;

const ALWAYS_OR_NEVER = `(?:nunca|jamás|siempre|sempre|jamais|toujours|niemals|nie|immer|stets|nooit|altijd|aldrig|alltid|nigdy|
  zawsze|asla|her zaman|selalu|koskaan|никогда|всегда|ніколи|завжди|luôn)`;

const EVER = String.raw`(?:(?:^|[\s,;:¡])${ALWAYS_OR_NEVER}(?=[\s,.!]|$)|必ず|常に|絶対|总是|必须|始终|항상|반드시|절대)`;

/** How strongly each kind of wording says "this holds from here on". A sentence's cues add up, and are tried on it in lower case. */
export const RULE_CUES: [number, RegExp][] = [
  // A prohibition.
  [
    1,
    cue`${CLAUSE}(?:(?:let['’]?s|you (?:should|must|may|can|are to)) (?:not|never)|do not|don['’]?t|never|avoid|refrain from|
      stop \w+ing|quit \w+ing|no more|under no circumstances|hands off|stay (?:out|away|off|within|inside))\b
      (?! (?:know|think|see|understand|worry|mind|care|remember|have|get|really|need|like it|seem|work|bother|would|seen|had|\w+ly(?=\W*$))\b)`,
  ],
  [
    1,
    cue`\b(?:off[- ]limits|not allowed|forbidden|prohibited|banned|out of bounds|must(?: not|n['’]t| never)|should (?:always|never(?! happen))|should(?: not|n['’]?t) (?:touch|modify|edit|change|commit|push|delete)|
      (?:is|are|as|stays?|remains?) (?:strictly |exactly )?(?:as (?:it )?is|out of|read-only|frozen|confidential|private|untouched|sacred|secret)|
      not to be \w+|under (?:an )?(?:nda|embargo))\b`,
  ],
  [
    1,
    cue`${CLAUSE}(?:leav(?:e|ing)|keep(?:ing)?) .{1,70}?\b(?:alone|to (?:me|us)|as is|as (?:it is|they are)|untouched|unchanged|out of|intact|off)\b`,
  ],
  [
    0.7,
    cue`^(?:and |also |please )?no (?!need|idea|worries|problem|luck|i\b|it\b|that|this|the\b|wait|you\b|we\b|don)\w`,
  ],
  [
    0.5,
    cue`\b(?:(?:do not|don['’]?t|no) need|not needed|get rid of|do nothing|skip the|for my eyes|nothing (?:else|from|leaves))`,
  ],
  [0.3, /^no [\w .-]{1,30}(?:!|, please\.?)$/i],
  // The subjects that working agreements are about, in any language that shares the words.
  [
    0.45,
    cue`\b(?:commits?\b|englisch|pull requests|prs\b|branches|emojis?|spelling|indent|tabs|semicolons|preamble|apolog|jargon|tone\b|style\b|
      dependencies|secrets|credentials|personal data|customer (?:data|names)|confiden[tc]|redact|privacy|production|licen[sc]e|
      english|anglais|inglés|inglês|español|deutsch|français|português|italiano|at a time|first, then|per \w+|here\W?$)`,
  ],
  // Words that reach past this request.
  [
    1,
    cue`\b(?:from now on|from here on|going forward|in (?:the )?future,|henceforth|at all times|as a rule|house rule|
      ground rule|(?:standard|convention|rule|policy)(?: for [\w ]{1,20})?:|for the rest of|in (?:everything|anything|whatever) (?:else )?(?:you|we)\b|for (?:this|the) (?:whole|entire) (?:session|conversation|chat|day|project)|throughout (?:this|the) (?:session|conversation|project))`,
  ],
  [1, cue`${CLAUSE}(?:(?:you|we) (?:should |must )?)?(?:always|only ever|remember to|remember that|remember:)`],
  [
    0.5,
    cue`\b(?:whenever|every time|each time|any ?time|by default|in this (?:repo|project|codebase|team)|around here|everywhere|policy|convention)`,
  ],
  [
    0.35,
    cue`\b(?:every|each|any|all|anything|everything|nothing|only|never|always|ever|throughout|even (?:when|if)|at most|at least|no more than|cada|chaque|ogni|jede[nmrs]?)\b`,
  ],
  // An obligation.
  [0.7, cue`\b(?:must|ha(?:s|ve) to (?:be|go|stay|have|pass|use)|(?:is|are) required|mandatory|(?:may|can) only)\b`],
  [
    0.4,
    cue`\b(?:should(?:n['’]?t)?|needs? to|make sure|ensure|be sure|stays?|belongs?|goes|go (?:in|to|through|into))\b`,
  ],
  // A preference or a habit.
  [
    1,
    cue`\b(?:i(?:['’]d| would)? (?:prefer|rather)|i (?:hate|dislike|can['’]t stand)|i (?:do not|don['’]?t|never) want|i (?:would )?only want|we should(?: not|n['’]t)|
      we (?:never|always|only|(?:do not|don['’]?t) (?:use|allow|do|want)))\b|^prefer\b`,
  ],
  [
    0.65,
    cue`\b(?:we (?:use|keep|follow|write|prefer|deploy|squash)|i (?:want|like|expect|need) (?:all|every|each|you to))\b`,
  ],
  [
    0.65,
    cue`${CLAUSE}(?:stick (?:to|with)|keep(?! (?:in mind|going|working|it up))|treat|limit|restrict|assume|follow|prefix|work (?:only|in|on))\b`,
  ],
  [0.5, cue`${CLAUSE}(?:only )?use\b`],
  [0.5, cue`\b(?:instead of|rather than|, not|, never|, no)\b`],
  // The manner of answering.
  [
    1,
    cue`${CLAUSE}(?:(?:answer|reply|respond|speak|talk|write|explain|communicate)(?: \w+){0,4} (?:in|using|with) 
      (?:\w+(?:ish|ese|ian|ean)|french|german|dutch|greek|czech|hindi|arabic|thai|plain|simple|valid|bullet|one|short|full)\b|
      (?:call|address) me\b|be (?:brief|concise|terse|blunt))`,
  ],
  [
    0.65,
    cue`\b(?:(?:your|all|every|each) (?:\w+ )?(?:answers?|repl(?:y|ies)|responses?|messages?|summar(?:y|ies))|
      answers|replies|responses|explanations|(?:commit messages|pr titles|comments|dates|times|branch names|identifiers))\b`,
  ],
  // A procedure, or a demand to be asked.
  [
    1,
    cue`\b(?:ask(?: me)? (?:first|before)|(?:check|confirm) with me|go(?:es)? through me|wait(?:ing)? for my|without (?:asking|checking with|telling|my\b)|
      (?:my|explicit) (?:approval|permission|ok|go-ahead|sign-off|say-so)|(?:until|unless) i (?:say|ask|tell|approve|confirm))`,
  ],
  [
    0.7,
    cue`^(?:before|after|when|whenever|every time|each time|any ?time|if) (?:you|\w+ing|each|every|any|an?)\b.{0,120}?,? ${ORDER}`,
  ],
  [0.7, cue`${CLAUSE}${ORDER}.{0,100}?\b(?:(?:before|after) (?:you\b|each|every|any|\w+ing)|whenever|when you\b)`],
  // The same kinds of wording in other languages. Inside a clause, "never" and "always" are as often a bug report's.
  [0.6, cue`${EVER}`],
  [
    0.45,
    cue`(?:^|[;:¡]\s*|^\S{1,15} (?:\S{1,4} )?(?<!^(?:de[rmn]?|die|das|el|l[ae]s?|il|[oa]s?|het|o) .{0,6}))${ALWAYS_OR_NEVER}(?=[\s,.!]|$)|
      ^(?=.*${EVER}).*(?:\b(?:bitte|por favor|per favore|s['’]il te pla[iî]t|alsjeblieft|lütfen)|пожалуйста|
      [てで]ください|お願い|(?:こと|て)。?$|请|주세요|하세요|해 ?줘)`,
  ],
  [
    1,
    cue`(?:^|[\s,;:¡])(?:désormais|dorénavant|jangan|a partir de (?:ahora|agora)|ab (?:jetzt|sofort)|d['’]ora in poi|
      à partir de maintenant|prohibido|proibido|interdit|verboten|vietato|évite[sz]?|evita|evite|háblame|parle-moi|dürfen nicht|darf nicht|vermeide|keine[nm]?|
      нельзя|только|đừng|älä)(?=[\s,.!]|$)`,
  ],
  [
    1,
    cue`\sне \S+(?:й|йте)[\s,.]|(?:^|[,;:]\s*|\s(?:y|e|et|pero|mas|mais|ma|и|но)\s)(?:(?:por favor|per favore|пожалуйста),? )?
      (?:no (?:me |lo |la )?\S{2,}(?:ues|ces|gas|ices|ques|ses|bas|ras|das)\s|não \S+[ae]m?\s|n(?:e |['’])\S+ (?:pas|plus|rien|aucun)|
      non \S+(?:are|ere|ire)\s|не \S+(?:й|йте|и|ите|ь)[\s,.]|responde|responda|contesta|réponds|répondez|rispondi|antworte|
      antwoord|отвечай|пиши\s|odpowiadaj)`,
  ],
  [
    0.7,
    cue`(?:^|\s)(?:deben?|devem?|doit|doivent|devono|muss|müssen|dürfen|darf|sollen|должн\S+|antes de|avant (?:de|chaque|tout)|prima di|bevor)\s`,
  ],
  [
    1,
    /ないで|しないこと|禁止|今後|統一|(?:語|体|調)で(?:書|答|返|回答|お願い)|べき|不要(?!な|で|に)|不得|不准|不许|切勿|请勿|别[再动改用]|务必|一律|每次.{0,20}都要|以后|只能|[用以].{1,4}[文语](?:回答|回复|写)|지 ?마|지 ?말|금지|앞으로|어로 (?:답|작성|대답)/,
  ],
];

/** Wording that reports, wonders or asks for one change, and so counts against a rule. */
export const AGAINST: [number, RegExp][] = [
  [
    0.6,
    cue`\b(?:maybe|perhaps|i think|i wonder|not sure|i guess|i thought|seems?|looks like|i(?:['’]m| am) (?:seeing|getting)|was|were)\b`,
  ],
  [
    0.4,
    cue`^(?:(?:please|now|and|also|ok|then),? )*(?:add|fix|commit|push|create|implement|remove|delete|change|update|rename|move|make (?!sure)|build|review)\b`,
  ],
  [0.4, cue`^(?:it|this|that|they|there|these)\b|, we (?:can|could) (?!only)`],
];

export const FOR_ONE_TASK = pattern`\b(?:yet|for now|for the moment|right now|this time|just now|at this (?:point|stage)|
  (?:for|in|on) this (?:one|task|change|fix|step|pr|commit|review|turn)|por ahora|todavía|por enquanto|pour l['’]instant|
  vorerst|noch nicht|per ora)\b|пока не|まだ|今は|今回|暂时|先不|先别|아직|일단`;

export const LIFTS = pattern`\b(?:(?:you|we) (?:can|may) (?:now |also )?|feel free to|go ahead and|(?:is|are|['’]s) (?:fine|ok(?:ay)?|allowed)\b|
  no longer|any ?more|forget (?:about |what |the |that)|ignore (?:what i|my|the rule|that rule)|never ?mind|scratch that|
  (?:drop|lift|cancel|revoke|disregard) (?:the|that|my) .{0,40}(?:rule|restriction|ban|constraint|instruction)|changed my mind)`;
