const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
];

export function number(value) {
  return Number(value).toLocaleString("en");
}

/** Prices are configured without a currency, so costs have none. */
export function cost(value) {
  const digits = value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 };
  return Number(value).toLocaleString("en", digits);
}

export function count(amount, one, many = `${one}s`) {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

export function duration(millis) {
  const [unit, size] = UNITS.find(([, size]) => millis >= size) ?? ["ms", 1];
  return `${Number((millis / size).toFixed(size === 1 ? 0 : 1))}\u00a0${unit}`;
}

/** The time of day, with the date unless it is today's. */
export function moment(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], {
    dateStyle: isToday ? undefined : "medium",
    timeStyle: "medium",
  });
}

/** Turns a constant such as NOT_DELIVERED into "Not delivered". */
export function words(constant) {
  return capital(constant.toLowerCase().replaceAll("_", " "));
}

/** Turns one of the server's clauses into a sentence. */
export function sentence(clause) {
  return capital(clause) + (/[.!?]$/.test(clause) ? "" : ".");
}

function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
