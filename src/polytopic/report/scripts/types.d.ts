// What `analysis/output/page.py` puts into the page, and the types that several modules share.

interface Data {
  title: string;
  /** Differs between fits, and stays through edits and updates. */
  key: string;
  /** The ids of the downloads of edits that were ever applied. */
  applied: string[];
  /** Whether the fit could tell no topic from chance. One then stands for all the documents. */
  hasNoTopics: boolean;
  /** The topic that each merged one is now a part of. */
  successors: Record<number, number>;
  live?: Live;
  topics: Topic[];
  themes: string[];
  vocabulary: Vocabulary;
  /** The names of the cells of each document that the file holds. The first is the id. `roles` has places in it. */
  fields: string[];
  roles: { title?: number; period?: number; group?: number };
  documents: Held[];
  /** By the topic's number. */
  examples: Record<number, Example[]>;
  time: Time | null;
  groups: Groups | null;
  /** A sentence on what the intervals and tests take as independent. */
  unit: string;
  method: string[];
  /** What makes the results again. A model saved without its options has none. */
  script: { text: string; language: "sh" | "python" } | null;
}

interface Topic {
  number: number;
  /** The name that a user gave, and a few of its words. */
  name: string | null;
  label: string;
  description: string | null;
  theme: number;
  share: number;
  coherence: number;
  stability: number | null;
  circle: [x: number, y: number, radius: number];
  /** The numbers of the topics with the most similar words. */
  similar: number[];
  /** Columns of the vocabulary, likeliest first; the expected count of each; and that of all words. */
  words: number[];
  counts: number[];
  tokens: number;
  peak: Period | null;
  born: Period | null;
  spans: { label: string; words: number[] }[];
}

interface Vocabulary {
  words: string[];
  totals: number[];
  /** Other ways in which words were written, each with its word's column. */
  forms: [string, number][];
  /** Folded words that the text rules leave out. */
  leftOut: string[];
}

/** `row` is its place in the corpus, `group` a place in `Groups.labels`, and `shares` has its main topics by number. */
interface Held {
  row: number;
  cells: string[];
  period: number | null;
  group: number;
  shares: Record<number, number>;
}

interface Example {
  row: number;
  text: string;
}

interface Period {
  number: number;
  label: string;
}

/** Sets of documents. The matrices have a row for each topic, in parts of 100,000, and null where not measured. */
interface Sets {
  labels: string[];
  sizes: number[];
  shares: (number | null)[][];
  lows: (number | null)[][];
  highs: (number | null)[][];
}

/** Set `a` less set `b`, or less all the others if that is −1. It lists topics as `Sets` do, and `clear` has places. */
interface Test {
  a: number;
  b: number;
  values: (number | null)[];
  margins: (number | null)[];
  clear: number[];
}

/** `few` are the sets with too few units for a test, and `held` is what the tests hold constant. */
interface Compared extends Sets {
  tests: Test[];
  few: number[];
  held: string | null;
}

/** Point n pools the periods from `first + n * width` on. `starts` has the label of each point's first period. */
interface Timeline extends Sets {
  first: number;
  width: number;
  starts: string[];
  /** What one point is: "a week" or "5 years". */
  point: string;
  axis: string;
  /** Each topic's shares at a constant mix of groups, if those leave its band. */
  steady: ((number | null)[] | null)[];
}

interface Time {
  timelines: Timeline[];
  /** The place of the timeline that is shown first. */
  usual: number;
  /** Round numbers of periods, for the distance between ticks. */
  rounds: number[];
  eras: Compared;
}

interface Groups extends Compared {
  column: string;
  leftOut: number;
}

/** A value with the ends of its 95% interval. */
interface Estimate {
  value: number;
  low: number;
  high: number;
}

type Child = Node | string | null | undefined | false | Child[];
type Cell = string | number | null;

/** `draw` is given the width in pixels, so that text has the same size on any screen. */
interface Chart {
  draw: (width: number) => SVGSVGElement;
  numbers: () => Cell[][];
}

interface View {
  title: string;
  content: Child;
  /** What a screen reader says when the view opens, and what takes the focus in place of its heading. */
  status?: string;
  focus?: HTMLElement;
}
