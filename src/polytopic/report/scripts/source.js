// Where the views get documents: from the workbench's server if there is one, and otherwise from the file.

import { data } from "report/data.js";
import { html, note } from "report/dom.js";
import * as file from "report/sources/file.js";
import * as server from "report/sources/server.js";

export const isLive = data.live !== undefined;
export const { listDocuments, readDocument, filters } = isLive ? server : file;

/** In the file, how to do what it cannot. @param {string} what */
export const needsWorkbench = (what) =>
  !isLive &&
  note(
    `To ${what}, open the workbench: `,
    html("code", {}, "polytopic serve DIR"),
    ", with the results' folder as DIR.",
  );
