// A run's gateable tensors, arranged by name scope.

/** A node, its op type, an output slot and a debug op. */
export type Gateable = readonly [node: string, op: string, slot: number, debugOp: string];

/** A scope or a tensor. It stands for the tensors from `from` up to `to`. */
export interface Branch {
  /** A scope's name with its final slash, or a tensor's name. The root's is empty. */
  id: string;
  label: string;
  depth: number;
  from: number;
  to: number;
  tensor?: Gateable;
  children: Branch[];
}

export interface Tree {
  root: Branch;
  /** In the order of the tree, so that each scope's are together. */
  tensors: readonly Gateable[];
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

export function buildTree(gateable: readonly Gateable[]): Tree {
  const branchOf = (id: string, label: string, depth: number): Branch => ({
    id,
    label,
    depth,
    from: 0,
    to: 0,
    children: [],
  });
  const root = branchOf("", "All", -1);
  const scopes = new Map<string, Branch>();
  for (const tensor of gateable) {
    const [node, , slot] = tensor;
    const path = node.split("/");
    const name = path.pop() ?? "";
    let parent = root;
    for (const label of path) {
      const id = `${parent.id}${label}/`;
      const scope = scopes.get(id) ?? branchOf(id, label, parent.depth + 1);
      if (!scopes.has(id)) parent.children.push(scope);
      scopes.set(id, scope);
      parent = scope;
    }
    parent.children.push({ ...branchOf(`${node}:${slot}`, slot ? `${name}:${slot}` : name, parent.depth + 1), tensor });
  }

  const tensors: Gateable[] = [];
  const number = (branch: Branch) => {
    branch.from = tensors.length;
    if (branch.tensor) tensors.push(branch.tensor);
    branch.children.sort((a, b) => Number(!!a.tensor) - Number(!!b.tensor) || byName(a.label, b.label));
    branch.children.forEach(number);
    branch.to = tensors.length;
  };
  number(root);
  return { root, tensors };
}

/** The rows on show below `branch`. */
export function rowsOf(branch: Branch, isOpen: (scope: string) => boolean): Branch[] {
  return branch.children.flatMap((child) =>
    child.tensor || !isOpen(child.id) ? child : [child, ...rowsOf(child, isOpen)],
  );
}

/** Counts a branch's tensors that pass `test`, in constant time. */
export function counterOf(tree: Tree, test: (tensor: Gateable) => boolean): (branch: Branch) => number {
  const before = new Uint32Array(tree.tensors.length + 1);
  tree.tensors.forEach((tensor, index) => {
    before[index + 1] = (before[index] ?? 0) + Number(test(tensor));
  });
  return ({ from, to }) => (before[to] ?? 0) - (before[from] ?? 0);
}

/** The scopes around a node: `a/` and `a/b/` for `a/b/c`. */
export function scopesOf(node: string): string[] {
  return [...node.matchAll(/\//g)].map((slash) => node.slice(0, slash.index + 1));
}
