/** A dot in a run's colour, to put before its name. */
export function Swatch({ color }: { color: string | undefined }) {
  return <span class="rb-swatch" style={{ color }} />;
}
