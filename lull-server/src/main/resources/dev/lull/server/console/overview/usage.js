// The calls, tokens and cost of all nodes, from the usage ledger.
import { get } from "../app/api.js";
import { el } from "../lib/dom.js";
import { cost, count, number } from "../lib/format.js";
import { chart } from "../ui/chart.js";
import { card } from "../ui/parts.js";
import { table } from "../ui/table.js";

/** @typedef {import("../app/types.js").UsageGroup} UsageGroup */
/** @typedef {ReturnType<typeof sumGroups>} Sums */
/** @typedef {{ hours: number[], groups: UsageGroup[] }} RecentUsage */

const HOUR_MS = 3_600_000;
const HOUR_COUNT = 24;

/**
 * @param {number} serverTimeMs The browser's clock may differ from the server's.
 * @returns {Promise<RecentUsage>}
 */
export async function readRecentUsage(serverTimeMs) {
  const firstHour = Math.floor(serverTimeMs / HOUR_MS) - HOUR_COUNT + 1;
  const hours = Array.from({ length: HOUR_COUNT }, (_, index) => (firstHour + index) * HOUR_MS);
  const from = new Date(hours[0]).toISOString();
  const { items } = await get("/v1/usage", { from, group_by: "hour,model" });
  return { hours, groups: items };
}

/** @param {RecentUsage} usage */
export function renderUsage({ hours, groups }) {
  const total = sumGroups(groups);
  const slots = hours.map((at) => ({
    at,
    ...sumGroups(groups.filter((group) => Date.parse(group.hour) === at)),
  }));
  /**
   * @param {string} title
   * @param {string} figure
   * @param {string} note
   * @param {keyof Sums} measure
   * @param {(value: number) => string} format
   */
  const renderTile = (title, figure, note, measure, format) =>
    card(
      title,
      el("p", el("strong", figure), " ", el("span.note", note)),
      chart(slots, measure, format)
    );
  const estimatedCalls = `${number(total.estimatedCalls)} estimated`;
  const estimateNote = `for ${count(total.estimatedCalls, "call")} without reported usage`;
  return [
    el("p.note", `Usage of all nodes in the last ${HOUR_COUNT} hours`),
    el(
      "div.tiles",
      renderTile("Model calls", number(total.calls), estimatedCalls, "calls", number),
      renderTile("Tokens", number(total.tokens), "reported", "tokens", number),
      renderTile("Cost", formatCost(total), describeCost(total), "cost", cost),
      renderTile("Estimated cost", cost(total.estimatedCost), estimateNote, "estimatedCost", cost)
    ),
    groups.length > 0 && card("Usage by model", renderModelTable(groups)),
  ];
}

/** @param {UsageGroup[]} groups */
function renderModelTable(groups) {
  const rows = [...new Set(groups.map((group) => group.model))].sort().map((model) => ({
    model,
    ...sumGroups(groups.filter((group) => group.model === model)),
  }));
  /** @type {Record<string, (row: Sums & { model: string }) => string>} */
  const columns = {
    Model: (row) => row.model,
    Calls: (row) => number(row.calls),
    Tokens: (row) => number(row.tokens),
    Cost: formatCost,
    "Estimated cost": (row) => cost(row.estimatedCost),
  };
  return table(rows, columns);
}

/** @param {UsageGroup[]} groups */
function sumGroups(groups) {
  /** @param {keyof import("../app/types.js").UsageTotals} field */
  const sumField = (field) => groups.reduce((sum, group) => sum + Number(group[field]), 0);
  return {
    calls: sumField("calls"),
    tokens: sumField("input_tokens") + sumField("output_tokens"),
    unpricedTokens: sumField("unpriced_tokens"),
    cost: sumField("cost"),
    estimatedCalls: sumField("estimated_calls"),
    estimatedCost: sumField("estimated_cost"),
  };
}

/**
 * A cost of 0 would claim that the tokens of a model without a price were free.
 *
 * @param {Sums} sums
 */
function formatCost(sums) {
  if (sums.tokens === 0) {
    return "–";
  }
  return sums.tokens === sums.unpricedTokens ? "No price" : cost(sums.cost);
}

/** @param {Sums} sums */
function describeCost({ tokens, unpricedTokens }) {
  const pricedTokens = tokens - unpricedTokens;
  return pricedTokens > 0 && unpricedTokens > 0
    ? `for ${count(pricedTokens, "token")}; no price for ${number(unpricedTokens)} more`
    : `for ${count(tokens, "token")}`;
}
