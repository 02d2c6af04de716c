// What the views ask of a source, and what `analysis/api/answers.py` answers.

interface Page {
  data: Data;
  summary: string;
}

/** What only the workbench's page has. `folder` is where edits are saved, and `steps` describes those made so far. */
interface Live {
  version: string;
  folder: string | null;
  steps: string[];
  /** The number of documents, and the names of the kept columns. */
  size: number;
  kept: string[];
}

/** Documents of the `step` periods that start with `first`, of a group by its label, and by their kept columns. */
interface DocumentQuery {
  topics: number[];
  first: number | null;
  step: number;
  group: string | null;
  words: string;
  exactly: [column: string, value: string][];
  containing: [column: string, part: string][];
  offset: number;
  limit: number;
}

/** `problem` says why texts are missing. */
interface Listing {
  total: number;
  documents: Listed[];
  problem?: string | null;
}

interface Listed {
  row: number;
  id: string;
  title: string;
  period: string;
  group: string;
  topic: number | null;
  share: number | null;
  excerpt: string;
}

interface Whole {
  id: string;
  title: string;
  fields: [name: string, value: string][];
  shares: { topic: number; share: number }[];
  passages: Passage[];
  similar: Listed[];
  problem?: string | null;
}

interface Passage {
  text: string;
  topic: number | null;
  share: number | null;
}

/** A kept column, with its values unless they are too many to choose among. */
interface Filter {
  name: string;
  values: { value: string }[] | null;
}

interface EditRequest {
  names?: Record<number, string | null>;
  descriptions?: Record<number, string | null>;
  merges?: number[][];
  splits?: Record<number, number>;
  /** For a topic by its number, or for a new one by its name. */
  keywords?: [topic: number | string, words: string[]][];
  drops?: number[];
  undo?: boolean;
}

/**
 * A coder's place in the sample. `codes` is null if the document is not coded, and empty for "other". They are outdated
 * if a topic has come about since they were given.
 */
interface Turn {
  size: number;
  coded: number;
  document: { place: number; row: number; text: string; codes: number[] | null; isOutdated: boolean } | null;
}

type Figure =
  | "coded"
  | `${"precision" | "recall"}${"" | "_low" | "_high"}`
  | "prevalence"
  | "low"
  | "high"
  | "share"
  | "agreement"
  | "to_halve";

type Validated = { topic: number; name: string; set?: string } & Record<Figure, number | null>;

interface Validation {
  rows: Validated[];
  notes: string[];
  coded: number;
  coders: string[];
  compared: number;
  agreement: number | null;
}

interface CodebookRow {
  topic: number;
  name: string;
  description: string | null;
  words: string;
  size: number;
}
