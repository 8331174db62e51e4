// The drawings that a board is made of, in units of one cell. board.css colours them.

import { svg } from "./dom.js";

/** @import { Point } from "./sketch.js" */

/** What is drawn on a tile, around its centre. @type {Record<string, string>} */
const MARKS = {
  soft: "M-.2 0a.2 .2 0 1 0 .4 0a.2 .2 0 1 0-.4 0",
  heavy: "M-.18-.18 .18 .18M.18-.18-.18 .18",
  split: "M-.09-.22a.24 .24 0 0 0 0 .44M.09-.22a.24 .24 0 0 1 0 .44",
  fragile: "M-.26-.24-.04-.08-.12 .06 .1 .26M-.04-.08 .24-.14",
  bridge: "M-.26-.2h.52M-.26 0h.52M-.26 .2h.52",
  gap: "M-.26-.2h.52M-.26 0h.52M-.26 .2h.52",
  gate: "M-.28 0 0-.28M-.28 .28 .28-.28M0 .28 .28 0",
};

/** What is drawn on a locked piece. @type {Record<string, string>} */
export const LOCK_MARKS = {
  horizontal: "M-.13 0h.26M-.07-.06-.13 0-.07 .06M.07-.06 .13 0 .07 .06",
  vertical: "M0-.13v.26M-.06-.07 0-.13 .06-.07M-.06 .07 0 .13 .06 .07",
  fixed: "M-.09-.02h.18v.13h-.18zM-.055-.02v-.05a.055 .055 0 0 1 .11 0v.05",
};

/** The icons of tools that put nothing on the board. @type {Record<string, string>} */
const GLYPHS = {
  move: "M-.4 0h.8M0-.4v.8M-.28-.12-.4 0-.28 .12M.28-.12 .4 0 .28 .12M-.12-.28 0-.4 .12-.28M-.12 .28 0 .4 .12 .28",
  erase: "M-.16 .34-.4 .1 .08-.38 .4-.06 0 .34M-.16 .34h.54M-.2-.1 .12 .22",
  lock: "M-.28-.06h.56v.42h-.56zM-.17-.06v-.15a.17 .17 0 0 1 .34 0v.15",
  wire: "M-.4 .28a.1 .1 0 1 0 .2 0a.1 .1 0 1 0-.2 0M-.2 .28C.2 .28-.2-.28 .2-.28M.2-.38h.2v.2h-.2z",
};

/** Clockwise from the right. @type {Point[]} */
const HEADINGS = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];

/**
 * @param {string} name
 * @param {Point} point
 * @param {number} inset
 */
export function tile(name, [row, column], inset) {
  const at = `translate(${column + 0.5} ${row + 0.5})`;
  const [edge, side] = [inset - 0.5, 1 - 2 * inset];
  const square = svg("rect", { x: edge, y: edge, width: side, height: side, rx: 0.12 });
  const mark = name in MARKS ? [svg("path", { d: MARKS[name] })] : [];
  return svg("g", { class: `tile ${name}`, transform: at }, square, ...mark);
}

/** @param {string} name */
export function icon(name) {
  const square = outline([[0, 0]], 0.06);
  /** @type {Record<string, string>} */
  const classes = {
    piece: "piece hue-0",
    key: "piece key-0",
    target: "target key-0",
    hole: "hole",
  };
  const drawing =
    name in GLYPHS
      ? svg("path", { class: "glyph", d: GLYPHS[name], transform: "translate(.5 .5)" })
      : name in classes
        ? svg("g", { class: classes[name] }, svg("path", { d: square }))
        : tile(name, [0, 0], 0.03);
  return svg("svg", { viewBox: "0 0 1 1", "aria-hidden": true }, drawing);
}

/**
 * The path around some cells, drawn in by `inset`, with round corners. It follows each edge
 * clockwise, so holes and separate parts come out right.
 * @param {Point[]} points
 * @param {number} inset
 */
export function outline(points, inset) {
  const radius = 0.15;
  const cells = new Set(points.map(String));
  /** @type {(a: Point, b: Point, times?: number) => Point} */
  const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times];
  /** @param {Point} point */
  const xy = ([row, column]) => `${(column + 0.5).toFixed(3)} ${(row + 0.5).toFixed(3)}`;
  const followed = new Set();
  let path = "";
  for (const first of points) {
    for (let firstSide = 0; firstSide < 4; firstSide++) {
      if (cells.has(`${add(first, HEADINGS[(firstSide + 3) % 4])}`)) continue;
      const corners = [];
      for (let cell = first, side = firstSide; !followed.has(`${cell},${side}`);) {
        followed.add(`${cell},${side}`);
        const [ahead, out] = [HEADINGS[side], HEADINGS[(side + 3) % 4]];
        const next = add(cell, ahead);
        const turn = !cells.has(`${next}`) ? 1 : cells.has(`${add(next, out)}`) ? -1 : 0;
        const corner = add(add(cell, out, 0.5 - inset), ahead, 0.5 - turn * inset);
        side = (side + turn + 4) % 4;
        cell = turn > 0 ? cell : add(next, out, -turn);
        if (!turn) continue;
        const [before, after] = [add(corner, ahead, -radius), add(corner, HEADINGS[side], radius)];
        corners.push(`${xy(before)}Q${xy(corner)} ${xy(after)}`);
      }
      if (corners.length) path += `M${corners.join("L")}Z`;
    }
  }
  return path;
}

/**
 * A gentle curve between the centres of two cells, with a dot at its end.
 * @param {string} kind
 * @param {Point} from
 * @param {Point} to
 */
export function link(kind, from, to) {
  const [[y, x], [endY, endX]] = [from, to].map(([row, column]) => [row + 0.5, column + 0.5]);
  const bend = `${(x + endX) / 2 + (endY - y) / 6} ${(y + endY) / 2 - (endX - x) / 6}`;
  // It starts clear of the switch's mark.
  const part = 0.3 / (Math.hypot(endX - x, endY - y) || 1);
  const start = `${x + (endX - x) * part} ${y + (endY - y) * part}`;
  const curve = svg("path", { d: `M${start}Q${bend} ${endX} ${endY}` });
  return svg("g", { class: `link ${kind}` }, curve, svg("circle", { cx: endX, cy: endY, r: 0.1 }));
}

/**
 * An arrow through some points.
 * @param {Point[]} points
 */
export function arrow(points) {
  const [[y, x], [tipY, tipX]] = points.slice(-2);
  const [down, across] = [Math.sign(tipY - y) * 0.17, Math.sign(tipX - x) * 0.17];
  const shaft = points.map(([row, column]) => `${column} ${row}`).join("L");
  const barb = `${tipX - across - down} ${tipY - down - across}`;
  const d = `M${shaft}M${barb}L${tipX} ${tipY}l${down - across} ${across - down}`;
  return svg("g", { class: "arrow" }, svg("path", { d }), svg("path", { d }));
}
