// A workflow's graph: one column for each depth, with its dependencies to the left of each task.
import { el } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { labelOf, toneOf } from "../ui/parts.js";
import { describeTarget } from "./tasks.js";

/** @typedef {import("../app/types.js").Task} Task */
/** @typedef {{ x: number, y: number }} Position The top left corner of a node, in pixels. */

const NODE_WIDTH = 168;
const NODE_HEIGHT = 66;
const COLUMN_GAP = 48;
const ROW_GAP = 16;
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * Lays out `tasks` once, since a run's graph never changes, and returns a function that renders
 * their current state.
 *
 * @param {Record<string, Task>} tasks
 * @param {(label: string) => void} selectTask
 */
export function createGraphRenderer(tasks, selectTask) {
  const positions = computePositions(tasks);
  const corners = [...positions.values()];
  const size = {
    width: `${Math.max(...corners.map(({ x }) => x)) + NODE_WIDTH}px`,
    height: `${Math.max(...corners.map(({ y }) => y)) + NODE_HEIGHT + ROW_GAP}px`,
  };
  const edges = renderEdges(tasks, positions);

  /**
   * @param {Record<string, Task>} currentTasks
   * @param {string} selectedName
   */
  return (currentTasks, selectedName) => {
    const nodes = [...positions].map(([name, position]) =>
      renderNode(name, currentTasks[name], position, name === selectedName, selectTask)
    );
    // `patchChildren` keeps the SVG that is already shown, so later renders need no copy of it.
    const svg = edges.isConnected ? edges.cloneNode(false) : edges;
    return el("div.graph", { "aria-label": "Graph" }, el("div", { style: size }, svg, nodes));
  };
}

/**
 * Positions each task one column after its deepest dependency, and in the same row if that is free.
 *
 * @param {Record<string, Task>} tasks
 */
function computePositions(tasks) {
  /** @type {Map<string, Position>} */
  const positions = new Map();
  /** @type {Map<number, number>} */
  const nextFreeYByX = new Map();

  /**
   * @param {string} name
   * @returns {Position}
   */
  function positionTask(name) {
    let position = positions.get(name);
    if (!position) {
      let x = 0;
      let preferredY = 0;
      for (const dependency of [...tasks[name].needs, ...tasks[name].after]) {
        const source = positionTask(dependency);
        if (source.x >= x) {
          x = source.x + NODE_WIDTH + COLUMN_GAP;
          preferredY = source.y;
        }
      }
      position = { x, y: Math.max(preferredY, nextFreeYByX.get(x) ?? 0) };
      nextFreeYByX.set(x, position.y + NODE_HEIGHT + ROW_GAP);
      positions.set(name, position);
    }
    return position;
  }

  Object.keys(tasks).forEach((name) => positionTask(name));
  return positions;
}

/**
 * @param {Record<string, Task>} tasks
 * @param {Map<string, Position>} positions
 */
function renderEdges(tasks, positions) {
  const svg = document.createElementNS(SVG_NAMESPACE, "svg");
  svg.setAttribute("aria-hidden", "true");
  for (const relation of /** @type {const} */ (["needs", "after"])) {
    const segments = [...positions].flatMap(([name, target]) =>
      tasks[name][relation].map((dependency) =>
        formatEdge(/** @type {Position} */ (positions.get(dependency)), target)
      )
    );
    const path = document.createElementNS(SVG_NAMESPACE, "path");
    path.setAttribute("class", relation);
    path.setAttribute("d", segments.join(""));
    svg.append(path);
  }
  return svg;
}

/**
 * Returns SVG path data. An edge that skips columns runs between two rows, so it crosses no node.
 *
 * @param {Position} source
 * @param {Position} target
 */
function formatEdge(source, target) {
  const start = { x: source.x + NODE_WIDTH, y: source.y + NODE_HEIGHT / 2 };
  const end = { x: target.x, y: target.y + NODE_HEIGHT / 2 };
  if (end.x - start.x === COLUMN_GAP) {
    return `M${start.x},${start.y}${formatCurve(start, end.y)}`;
  }
  const gapY = source.y + NODE_HEIGHT + ROW_GAP / 2;
  const exit = { x: end.x - COLUMN_GAP, y: gapY };
  return `M${start.x},${start.y}${formatCurve(start, gapY)}H${exit.x}${formatCurve(exit, end.y)}`;
}

/**
 * Returns a curve across one column gap.
 *
 * @param {Position} start
 * @param {number} endY
 */
function formatCurve({ x, y }, endY) {
  const middleX = x + COLUMN_GAP / 2;
  return `C${middleX},${y} ${middleX},${endY} ${x + COLUMN_GAP},${endY}`;
}

/**
 * @param {string} name
 * @param {Task} task
 * @param {Position} position
 * @param {boolean} isSelected
 * @param {(label: string) => void} selectTask
 */
function renderNode(name, task, { x, y }, isSelected, selectTask) {
  const { elements, status } = task;
  const succeededCount = elements?.filter((element) => element.status === "SUCCEEDED").length;
  const progress = elements && ` · ${number(succeededCount)}/${number(elements.length)}`;
  const attributes = {
    "data-key": name,
    "data-status": status,
    "aria-current": String(isSelected),
    title: name,
    style: { left: `${x}px`, top: `${y}px`, width: `${NODE_WIDTH}px`, height: `${NODE_HEIGHT}px` },
    onclick: () => selectTask(name),
  };
  return el(
    "button.node",
    attributes,
    el("strong", name),
    el("span.note", describeTarget(task)),
    el(`span.status.${toneOf(status)}`, labelOf(status), progress)
  );
}
