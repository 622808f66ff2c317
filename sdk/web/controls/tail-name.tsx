/** A name on one line that keeps its end when it is cut, since runs, paths and scoped names differ at their ends. */
export function TailName({ name }: { name: string }) {
  return (
    <span class="rb-name rb-tail" title={name}>
      <bdi>{name}</bdi>
    </span>
  );
}
