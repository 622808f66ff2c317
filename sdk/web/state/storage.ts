/** Uses the browser's storage, which throws in sandboxed frames and where the user has blocked it. */
export function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
