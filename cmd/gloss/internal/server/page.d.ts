// What the page reads of the routes' JSON. openapi.json has all of it.
interface Source {
  path: string;
  id: string;
  rev: string;
  place: string;
  start: number;
  end: number;
  heading: string;
  stale: boolean;
  copies?: Source[];
}
interface Citation extends Source {
  quote: string;
  relation?: string;
}
interface Sentence {
  text: string;
  verdict: string;
  support: number | null;
  reason?: string;
  citations: Citation[];
}
interface Passage extends Source {
  text: string;
  score: number | null;
  annotation: string;
  number: number;
}
interface Step {
  query: string;
  passages: Passage[];
  note: string;
}
interface Answer {
  question: string;
  rewrite?: string;
  kind: string;
  text: string;
  verdict: string;
  sentences: Sentence[];
  citations: Citation[];
  steps: Step[];
  cost: { seconds: number };
  cached: boolean;
}
interface Progress {
  stage?: string;
  subject?: string;
  done?: number;
  total?: number;
  step?: Step;
  rewrite?: string;
  notice?: string;
}
interface Excerpt {
  before: string;
  quote: string;
  after: string;
  pictures: { page: number; jpeg: string; boxes: number[][] }[];
}
interface Problem {
  cause: string;
  remedy: string;
}
interface Status {
  next?: string;
  totals: { files: number; documents: number; passages: number };
  roots: { path: string; folder: boolean; problems: Problem[] }[];
  files: { path: string; state: string; problems: Problem[] }[];
}
interface Written {
  added: number;
  updated: number;
  moved: number;
  removed: number;
  unread: number;
  notices?: string[];
}
interface Caller {
  name: string;
  in: string[];
  write: boolean;
}
interface Results {
  ask: Answer;
  search: { hits: (Source & { text: string })[] };
  verify: { sentences: Sentence[] };
  excerpt: Excerpt;
  me: Caller;
  progress: { event?: Progress; generation: number };
  add: Written;
  sync: Written;
  remove: { removed: number };
  folders: { folders: string[] };
  corrections: { file?: string };
}
