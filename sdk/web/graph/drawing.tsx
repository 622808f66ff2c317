// A scene as SVG. It is styled by attributes alone, so a copy of it is a complete file.

import { DETAIL_SIZE, edgeCaption, FONT, printable, TITLE_SIZE } from "./captions";
import type { Paint } from "./paint";
import { crossingsOf, HEADER_HEIGHT, type Scene, type SceneEdge, type SceneNode, TOGGLE_WIDTH } from "./scene";
import type { Details } from "./wire";

const DIMMED = 0.45;

/** Shows that edges cross the border of the group around a node. */
function Stub({ x, y, length, paint }: { x: number; y: number; length: number; paint: Paint }) {
  return (
    <g stroke={paint.line} fill={paint.surface}>
      <path d={`M${x} ${y}v${length}`} />
      <circle cx={x} cy={y + length} r={2} />
    </g>
  );
}

function NodeShape(props: { node: SceneNode; paint: Paint; isSelected: boolean; isLit: boolean | undefined }) {
  const { node, paint, isSelected, isLit } = props;
  const { item, width, height, isOpen, title } = node;
  const { fill, stroke } = paint.tintOf(item);
  const detail = (!isOpen && node.detail && paint.costOf(item)) || node.detail;
  const isMarked = isSelected || (isLit && !isOpen);
  const rx = item.opens ? 7 : 4;
  const textX = item.opens ? TOGGLE_WIDTH + 2 : width / 2;
  const anchor = item.opens ? "start" : "middle";
  const middle = isOpen ? HEADER_HEIGHT / 2 : height / 2;
  return (
    <g
      data-id={item.id}
      data-open={item.opens ? `${isOpen}` : undefined}
      data-lit={isLit ? "true" : undefined}
      transform={`translate(${node.x} ${node.y})`}
      opacity={isLit === false && !isSelected ? DIMMED : undefined}
    >
      <title>{printable([item.id, item.op, paint.costOf(item)].filter(Boolean).join("\n"))}</title>
      {item.kind === "fold" &&
        !isOpen &&
        [6, 3].map((at) => <rect key={at} x={at} y={at} {...{ width, height, rx, fill, stroke }} />)}
      {item.enters > 0 && <Stub x={9} y={0} length={-7} paint={paint} />}
      {item.leaves > 0 && <Stub x={width - 9} y={height} length={7} paint={paint} />}
      {isOpen && <rect {...{ width, height, rx }} fill={node.depth % 2 ? paint.page : paint.surface} />}
      {isOpen && <path d={`M0 ${HEADER_HEIGHT}V7q0-7 7-7H${width - 7}q7 0 7 7V${HEADER_HEIGHT}z`} fill={fill} />}
      <rect
        {...{ width, height, rx }}
        fill={isOpen ? "none" : fill}
        stroke={isMarked ? paint.accent : item.missing ? paint.danger : stroke}
        stroke-width={isSelected ? 2.5 : isMarked ? 1.6 : 1}
        stroke-dasharray={item.missing || item.aside ? "4 3" : undefined}
      />
      <text x={textX} y={detail && !isOpen ? 15.5 : middle + 4} text-anchor={anchor} fill={paint.text}>
        <tspan font-size={TITLE_SIZE} font-weight={item.opens ? 600 : 500}>
          {title}
        </tspan>
        {detail && (
          <tspan
            {...(isOpen ? { dx: 8 } : { x: textX, dy: 13 })}
            fill={item.missing ? paint.danger : paint.text}
            fill-opacity={0.72}
          >
            {detail}
          </tspan>
        )}
      </text>
      {item.opens && (
        <g data-toggle="">
          <rect width={TOGGLE_WIDTH} height={middle * 2} fill={fill} fill-opacity={0} />
          <path d={`M8 ${middle}h8${isOpen ? "" : "m-4-4v8"}`} stroke={paint.muted} stroke-width={1.5} />
        </g>
      )}
    </g>
  );
}

interface EdgeProps {
  line: SceneEdge;
  paint: Paint;
  isMarked: boolean;
  isDimmed: boolean;
}

function EdgeShape({ line, paint, isMarked, isDimmed }: EdgeProps) {
  return (
    <g data-from={line.from} data-to={line.to} opacity={isDimmed ? DIMMED : undefined}>
      <path
        d={line.path}
        fill="none"
        stroke={isMarked ? paint.accent : paint.line}
        stroke-width={Math.min(1.1 + Math.log2(Math.max(line.edge.count, 1)) * 0.4, 3) + (isMarked ? 0.5 : 0)}
        stroke-dasharray={line.edge.control ? "3 3" : undefined}
        marker-end={isMarked ? "url(#rb-marked-arrow)" : "url(#rb-arrow)"}
      />
    </g>
  );
}

/** Its halo keeps it readable where edges pass under it. */
function EdgeLabel({ line, paint, isMarked, isDimmed }: EdgeProps) {
  if (!line.label) return null;
  return (
    <text
      x={line.label.x}
      y={line.label.y + 3}
      text-anchor="middle"
      fill={isMarked ? paint.accent : paint.muted}
      stroke={line.depth % 2 ? paint.surface : paint.page}
      stroke-width={3}
      stroke-linejoin="round"
      paint-order="stroke"
      opacity={isDimmed ? DIMMED : undefined}
    >
      {edgeCaption(line.edge)}
    </text>
  );
}

function Arrow({ id, color }: { id: string; color: string }) {
  return (
    <marker id={id} markerUnits="userSpaceOnUse" markerWidth={7} markerHeight={7} refX={6} refY={3.5} orient="auto">
      <path d="M0 .3L7 3.5 0 6.7z" fill={color} />
    </marker>
  );
}

interface DrawingProps {
  scene: Scene;
  paint: Paint;
  selected: string;
  details: Details | undefined;
  /** If given, every other node fades. */
  lit: ReadonlySet<string> | undefined;
}

export function Drawing({ scene, paint, selected, details, lit }: DrawingProps) {
  const edges = [...scene.edges, ...(details ? crossingsOf(scene, details) : [])].flatMap((line) => {
    const isMarked = line.from === selected || line.to === selected;
    const isDimmed = !isMarked && (lit ? !(lit.has(line.from) && lit.has(line.to)) : line.isFaint === true);
    return line.aside && !isMarked ? [] : [{ line, paint, isMarked, isDimmed }];
  });
  return (
    <g class="rb-graph-drawing" font-family={FONT} font-size={DETAIL_SIZE}>
      <defs>
        <Arrow id="rb-arrow" color={paint.line} />
        <Arrow id="rb-marked-arrow" color={paint.accent} />
      </defs>
      {[...scene.nodes].map(([id, node]) => (
        <NodeShape key={id} node={node} paint={paint} isSelected={id === selected} isLit={lit?.has(id)} />
      ))}
      <g pointer-events="none">
        {edges.map((edge, index) => (
          <EdgeShape key={index} {...edge} />
        ))}
        {edges.map((edge, index) => (
          <EdgeLabel key={index} {...edge} />
        ))}
      </g>
    </g>
  );
}
