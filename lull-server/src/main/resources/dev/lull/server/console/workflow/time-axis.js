/** @typedef {{ start: number, end: number }} Interval In epoch milliseconds. */

/** A shorter gap is scheduling latency, and stays on the axis. */
const MIN_OMITTED_GAP_MS = 1000;

/**
 * A time axis that omits the gaps between the given intervals. A review can take hours, which are
 * not charged to the budget and would scale every attempt down to one pixel.
 */
export class TimeAxis {
  /** @type {Interval[]} The omitted gaps, in order. */
  gaps = [];
  #originMs;

  /**
   * @param {number} originMs The time at offset 0.
   * @param {number} endMs
   * @param {Interval[]} activeIntervals
   */
  constructor(originMs, endMs, activeIntervals) {
    this.#originMs = originMs;
    let coveredUntilMs = originMs;
    const intervals = [...activeIntervals, { start: endMs, end: endMs }];
    for (const { start, end } of intervals.sort((left, right) => left.start - right.start)) {
      if (start - coveredUntilMs >= MIN_OMITTED_GAP_MS) {
        this.gaps.push({ start: coveredUntilMs, end: start });
      }
      coveredUntilMs = Math.max(coveredUntilMs, end);
    }
  }

  /** @param {number} timeMs */
  toOffset(timeMs) {
    return this.gaps.reduce(
      (offset, { start, end }) => offset - Math.max(0, Math.min(timeMs, end) - start),
      timeMs - this.#originMs
    );
  }
}
