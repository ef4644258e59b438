import { get } from "../app/api.js";
import { formatCounts, readPendingCounts } from "../app/pending-counts.js";
import { drawer, el } from "../lib/dom.js";
import { duration, number, sentence } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { renderHealthNotices, renderModelBadge } from "../overview/health.js";
import { readRecentUsage, renderUsage } from "../overview/usage.js";
import { chart } from "../ui/chart.js";
import { filter } from "../ui/filter.js";
import { card, heading, link, notice, time } from "../ui/parts.js";
import { table } from "../ui/table.js";

const REFRESH_MS = 3000;
const SPANS = [
  ["", "Chart 10 minutes"],
  ["hour", "Chart an hour"],
  ["day", "Chart a day"],
];

/** Each measure's title, what it means, and how it is written. */
const MEASURES = {
  messages: ["Messages", () => "from customers"],
  replies: [
    "Replies",
    ({ undelivered }) =>
      undelivered > 0 ? `by bots; ${number(undelivered)} undelivered` : "by bots",
  ],
  runs: ["Runs", () => "accepted"],
  mean_wait_ms: [
    "Reply wait",
    (total) => `mean; longest ${duration(total.longest_wait_ms)}`,
    duration,
  ],
  merged: ["Messages merged", () => "needed no reply of their own"],
  discarded: ["Drafts discarded", () => "stale, so never sent"],
  repeats: ["Repeats absorbed", () => "same message or run again"],
  late: ["Late responses", () => "ignored"],
  failed_calls: ["Failed calls", (total) => `of ${number(total.calls)}`],
  fallbacks: ["Fallbacks", () => "answered by a rule"],
  dead_letters: ["Dead letters", () => "filed"],
};

const TOOL_MEASURES = {
  tool_calls: ["Tool calls", (total) => `ended; ${number(total.failed_tool_calls)} failed`],
  cancelled_tool_calls: ["Tool calls prevented", () => "cancelled or rejected"],
  approval_requests: ["Approvals", () => "requested"],
  unknown_tool_calls: ["Unknown outcomes", () => "writes that may have run"],
};

export async function overviewPage({ query, signal }) {
  const since = el("span");
  const troubles = el("div.stack");
  const tiles = el("div.tiles");
  const models = el("div");
  const usage = el("div.stack.usage");
  const drawSince = drawer(since, (at) => [
    "Activity of this node since it started at ",
    time(at),
  ]);
  const drawTroubles = drawer(troubles, troubleNotices);
  const drawTiles = drawer(tiles, (activity) => {
    const hasToolCalls = Object.keys(TOOL_MEASURES).some((key) => activity.total[key] > 0);
    const measures = { ...MEASURES, ...(hasToolCalls && TOOL_MEASURES) };
    return Object.entries(measures).map((measure) => tile(measure, activity));
  });
  const drawModels = drawer(models, modelTable);
  const drawUsage = drawer(usage, renderUsage);

  await poll(signal, async () => {
    const [activity, health] = await Promise.all([
      get("/console/api/activity", { span: query.span }),
      get("/v1/health"),
    ]);
    // A node without its database can still show what it has counted.
    const waiting = health.problem ? {} : await readPendingCounts();
    drawSince(activity.started_at);
    drawTroubles(health, activity.models, waiting);
    drawTiles(activity);
    drawModels(health.models, activity.models);
    if (!health.problem) {
      drawUsage(await readRecentUsage(activity.slots[activity.slots.length - 1].at));
    }
    return REFRESH_MS;
  });
  return [
    heading("Overview", since, filter("span", "Span of the charts", SPANS)),
    troubles,
    tiles,
    card("Models", models),
    usage,
  ];
}

function troubleNotices(health, tallies, { dead_letters, unknown_calls, approvals, drafts }) {
  const { problem, orphans } = health;
  const orphaned =
    `Orphaned work: ${orphans.join(", ")}. ` +
    "It is on disk, but this node has no settings for it, so it waits for a node that has.";
  return [
    problem && notice("bad", `This node takes no work. ${sentence(problem)}`),
    renderHealthNotices(health, tallies),
    orphans.length > 0 && notice("warn", orphaned),
    renderPendingNotice("bad", "Open dead letters", dead_letters, "#/dead-letters", "See them"),
    renderPendingNotice(
      "bad",
      "Tool calls with an unknown outcome",
      unknown_calls,
      "#/dead-letters",
      "Resolve them"
    ),
    renderPendingNotice(
      "warn",
      "Tool calls awaiting approval",
      approvals,
      "#/review",
      "Review them"
    ),
    renderPendingNotice("busy", "Drafts in review", drafts, "#/review", "Review them"),
  ];
}

function renderPendingNotice(tone, label, count, href, linkText) {
  const text = formatCounts(count);
  return text !== "" && notice(tone, `${label}: ${text}. `, link(href, linkText));
}

function tile([measure, [title, meaning, format = number]], { total, slots }) {
  return card(
    title,
    el("p", el("strong", format(total[measure])), " ", el("span.note", meaning(total))),
    chart(slots, measure, format)
  );
}

function modelTable(models, tallies) {
  const total = (measure) => (model) => number(tallies[model.name]?.[measure] ?? 0);
  return table(models, {
    Model: (model) => model.name,
    State: (model) => renderModelBadge(model, tallies[model.name]),
    "In flight": (model) => number(model.in_flight),
    Calls: total("calls"),
    Failed: total("failed_calls"),
  });
}
