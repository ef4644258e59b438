import { el } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { patchChildren } from "../lib/patch.js";
import { ToolCallCache } from "../tools/call-cache.js";
import { card, labelOf, toneOf } from "../ui/parts.js";
import { PAGE_SIZE } from "../ui/table.js";
import { createGraphRenderer } from "./graph.js";
import { renderTaskDetails } from "./task-details.js";
import { isElement, listTasks } from "./tasks.js";
import { renderTimeline } from "./timeline.js";

/** @typedef {import("../app/types.js").Run} Run */
/** @typedef {import("./tasks.js").NamedTask} NamedTask */

/** The order of the status counts. The page opens on a task with the first status that occurs. */
const STATUS_ORDER = [
  "DEAD",
  "REJECTED",
  "AWAITING_HUMAN_REVIEW",
  "WAITING",
  "RUNNING",
  "QUEUED",
  "CANCELLED",
  "SUCCEEDED",
  "SKIPPED",
  "PENDING",
];

/** The graph and the timeline of a workflow's run, and the details of the selected task. */
export class WorkflowView {
  element = /** @type {HTMLElement} */ (el("div.stack"));
  #callCache = new ToolCallCache();
  /** @type {import("../app/types.js").ToolCall[]} */
  #toolCalls = [];
  #run;
  #tasks;
  #selectedLabel;
  /** @type {number | null} Null while the timeline shows the page with the selected task. */
  #pageIndex = null;
  #renderGraph;
  #refresh;

  /**
   * @param {Run} run
   * @param {() => unknown} refresh Reloads the run, and then calls `update`.
   */
  constructor(run, refresh) {
    this.#run = run;
    this.#tasks = listTasks(run);
    this.#refresh = refresh;
    this.#selectedLabel = groupByStatus(this.#tasks)[0][0].label;
    this.#renderGraph = createGraphRenderer(run.tasks ?? {}, (name) => this.#selectTask(name));
  }

  /**
   * Renders `run`. Only the selected task's tool calls are read, since a run can have thousands.
   *
   * @param {Run} run
   */
  async update(run) {
    this.#run = run;
    this.#tasks = listTasks(run);
    this.#toolCalls = await this.#callCache.readCalls(this.#getSelectedTask().tool_call_ids ?? []);
    this.#render();
  }

  /** Scrolls the graph, but not the page, to the selected task. */
  revealSelectedNode() {
    const graph = /** @type {HTMLElement} */ (this.element.querySelector(".graph"));
    const node = /** @type {HTMLElement} */ (graph.querySelector("[aria-current=true]"));
    graph.scrollTo(
      node.offsetLeft + (node.offsetWidth - graph.clientWidth) / 2,
      node.offsetTop + (node.offsetHeight - graph.clientHeight) / 2
    );
  }

  #getSelectedTask() {
    return this.#tasks.find(({ label }) => label === this.#selectedLabel) ?? this.#tasks[0];
  }

  /** @param {string} label */
  #selectTask(label) {
    this.#selectedLabel = label;
    this.#pageIndex = null;
    this.#render();
    this.revealSelectedNode();
    this.#refresh();
  }

  #render() {
    const selected = this.#getSelectedTask();
    const toolCalls = this.#toolCalls.filter(({ id }) => selected.tool_call_ids?.includes(id));
    const content = [
      card(
        "Tasks",
        el(
          "div.row",
          groupByStatus(this.#tasks).map((group) => this.#renderStatusCount(group))
        ),
        this.#renderGraph(this.#run.tasks ?? {}, selected.name)
      ),
      renderTaskDetails(this.#run, selected, toolCalls, this.#refresh),
      card("Timeline", this.#renderTimelinePage(selected)),
    ];
    patchChildren(this.element, el("div", content));
  }

  /**
   * Renders a button that selects the next task of `group`.
   *
   * @param {NamedTask[]} group
   */
  #renderStatusCount(group) {
    const { status } = group[0];
    const selectedIndex = group.findIndex(({ label }) => label === this.#selectedLabel);
    const attributes = {
      "data-key": status,
      title: "Select the next one",
      onclick: () => this.#selectTask(group[(selectedIndex + 1) % group.length].label),
    };
    const label = `${labelOf(status)}: ${number(group.length)}`;
    return el(`button.badge.${toneOf(status)}`, attributes, label);
  }

  /**
   * Renders one page of lanes. Only the selected task is expanded into its elements.
   *
   * @param {NamedTask} selected
   */
  #renderTimelinePage(selected) {
    const rows = this.#tasks.filter((task) => !isElement(task) || task.name === selected.name);
    const pageIndex = this.#pageIndex ?? Math.floor(rows.indexOf(selected) / PAGE_SIZE);
    const start = pageIndex * PAGE_SIZE;
    const end = Math.min(start + PAGE_SIZE, rows.length);
    const renderLabel = (/** @type {NamedTask} */ { label }) =>
      el(
        "button",
        {
          title: label,
          "aria-current": String(label === selected.label),
          onclick: () => this.#selectTask(label),
        },
        label
      );
    return [
      rows.length > PAGE_SIZE &&
        el(
          "div.row.end",
          el("span.note", `${number(start + 1)} to ${number(end)} of ${number(rows.length)}`),
          this.#renderPageButton("Previous lanes", pageIndex - 1, start === 0),
          this.#renderPageButton("Next lanes", pageIndex + 1, end === rows.length)
        ),
      renderTimeline(this.#run, this.#tasks, rows.slice(start, end), renderLabel),
    ];
  }

  /**
   * @param {string} label
   * @param {number} pageIndex
   * @param {boolean} disabled
   */
  #renderPageButton(label, pageIndex, disabled) {
    const onclick = () => {
      this.#pageIndex = pageIndex;
      this.#render();
    };
    return el("button", { disabled, onclick }, label);
  }
}

/**
 * Returns the non-empty groups in `STATUS_ORDER`. A `for_each` task is counted as its elements.
 *
 * @param {NamedTask[]} tasks
 */
function groupByStatus(tasks) {
  return STATUS_ORDER.map((status) =>
    tasks.filter(
      (task) =>
        task.status === status && !task.elements?.some((element) => element.status === status)
    )
  ).filter((group) => group.length > 0);
}
