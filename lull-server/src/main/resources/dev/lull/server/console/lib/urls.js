/** A template tag that percent-encodes each value, as in path`/v1/runs/${id}`. */
export function path(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** Appends the parameters that have a value. */
export function withQuery(url, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return given.length === 0 ? url : `${url}?${new URLSearchParams(given)}`;
}

/** The page's place, which is in the fragment: "#/runs?step=x" has the route "/runs". */
export function here() {
  const [, route, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { route, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** A link to this page with some parameters changed. */
export function hereWith(changes) {
  const { route, query } = here();
  return withQuery(`#${route}`, { ...query, ...changes });
}

export const linkTo = {
  conversation: ({ bot, conversation }) => path`#/conversations/${bot}/${conversation}`,
  run: (id) => path`#/runs/${id}`,
  letter: (id) => path`#/dead-letters/${id}`,
};
