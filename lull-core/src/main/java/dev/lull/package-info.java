/**
 * The entry point of Lull. Configure a {@link dev.lull.Bot} or a {@link dev.lull.Step} with a
 * {@link dev.lull.Model}, start a {@link dev.lull.Lull}, then post messages and submit runs.
 *
 * <p>These rules apply throughout the API:
 *
 * <ul>
 *   <li>An argument or result may be null only where it is marked {@code Nullable}.
 *   <li>A setter throws {@link dev.lull.LullException} if its argument is outside the documented
 *       range. A duration setting is at most 36,500 days.
 *   <li>The name of a bot, step, model or destination is 1 to 64 letters, digits, '_', '-' or '.',
 *       and starts with a letter or digit.
 * </ul>
 */
package dev.lull;
