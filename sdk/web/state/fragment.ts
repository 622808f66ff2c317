// The address's fragment as keys and values. It is a query string, escaped no more than it must be to stay readable.

export type Fragment = ReadonlyMap<string, readonly string[]>;

/** TensorBoard's addresses begin with the bare name of a tab, as in `#images&run=a`. */
const BARE_TAB = /^(?=[\w-]+(&|$))/;

export function parseFragment(hash: string): Fragment {
  const parameters = new URLSearchParams(hash.replace(/^#/, "").replace(BARE_TAB, "tab="));
  return new Map([...new Set(parameters.keys())].map((key) => [key, parameters.getAll(key)]));
}

export function formatFragment(fragment: Fragment): string {
  const pairs = [...fragment].flatMap(([key, values]) => values.map((value) => [key, value]));
  return new URLSearchParams(pairs).toString().replace(/%(2F|2C|3A)/g, decodeURIComponent);
}
