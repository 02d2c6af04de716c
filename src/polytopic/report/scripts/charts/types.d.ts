// What the charts need beyond `../types.d.ts`. `analysis/output/sets.py` gives the data.

interface Chart {
  /** For a download, which must stand alone: a fuller title, and what the marks mean. */
  heading?: string;
  key?: Key[];
  /** It stands under the chart. */
  link?: HTMLElement;
}

interface Key {
  mark: "line" | "dashes" | "bar" | "area" | "dot" | "hollow";
  colour?: string;
  label: string;
}

interface Compared {
  /** A sentence on what the intervals and tests take as independent. */
  unit: string;
}

interface Timeline {
  /** The places of the points with too few documents to trust, and that of each topic's highest other point. */
  thin: number[];
  highest: (number | null)[];
}

interface Time {
  /** The documents that no point holds: those without words, without a date, or dated far from the rest. */
  notDrawn: { empty: number; undated: number; stray: number };
}
