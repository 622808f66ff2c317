const KEEP_URL_MS = 60_000;

/** Downloads something that the page has made. `name` may come from the logs. */
export function save(content: Blob, name: string, extension: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = `${name.replace(/[^\p{L}\p{N}_-]+/gu, "_")}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_URL_MS);
}
