// A shape as three.js draws it.

import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Mesh,
  MeshLambertMaterial,
  Points,
  ShaderMaterial,
  Texture,
  Vector2,
} from "three";
import type { Shape, Sprites } from "./props";

const POINT_VERTEX = `
  attribute vec4 tint;
  attribute float size;
  uniform float pixelRatio;
  uniform vec2 cell;
  varying vec4 pointTint;
  varying vec2 corner;
  void main() {
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    gl_PointSize = size * pixelRatio;
    pointTint = tint;
    int columns = int(1.0 / cell.x + 0.001);
    corner = vec2(gl_VertexID % columns, gl_VertexID / columns) * cell;
  }`;

const DISC_FRAGMENT = `
  varying vec4 pointTint;
  void main() {
    if (length(gl_PointCoord - 0.5) > 0.5) discard;
    gl_FragColor = pointTint;
  }`;

/** A thumbnail keeps its own colours, in a frame of the point's. */
const SPRITE_FRAGMENT = `
  uniform sampler2D sheet;
  uniform vec2 cell;
  varying vec4 pointTint;
  varying vec2 corner;
  void main() {
    vec2 reach = abs(gl_PointCoord - 0.5);
    vec4 picture = texture2D(sheet, corner + gl_PointCoord * cell);
    gl_FragColor = max(reach.x, reach.y) > 0.43 ? pointTint : vec4(picture.rgb, picture.a * pointTint.a);
  }`;

const textures = new WeakMap<ImageBitmap, Texture>();

function spriteUniforms({ picture, cellWidth, cellHeight }: Sprites) {
  const sheet = textures.get(picture) ?? Object.assign(new Texture(picture), { flipY: false, needsUpdate: true });
  textures.set(picture, sheet);
  return {
    sheet: { value: sheet },
    cell: { value: new Vector2(cellWidth / picture.width, cellHeight / picture.height) },
  };
}

export function modelOf({ positions, colors, faces, wireframe = false, sizes, sprites }: Shape) {
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  const tints = new BufferAttribute(colors, 4, true);
  if (faces) {
    geometry.setAttribute("color", tints).setIndex(new BufferAttribute(faces, 1));
    const material = new MeshLambertMaterial({ vertexColors: true, flatShading: true, side: DoubleSide, wireframe });
    if (wireframe) geometry.computeVertexNormals();
    return new Mesh(geometry, material);
  }
  const each = typeof sizes === "number" ? new Float32Array(positions.length / 3).fill(sizes) : sizes;
  geometry.setAttribute("tint", tints).setAttribute("size", new BufferAttribute(each, 1));
  const isOpaque = colors.every((channel, index) => index % 4 < 3 || channel === 255);
  const material = new ShaderMaterial({
    vertexShader: POINT_VERTEX,
    fragmentShader: sprites ? SPRITE_FRAGMENT : DISC_FRAGMENT,
    uniforms: {
      pixelRatio: { value: devicePixelRatio },
      ...(sprites ? spriteUniforms(sprites) : { cell: { value: new Vector2(1, 1) } }),
    },
    transparent: true,
    depthWrite: isOpaque,
  });
  return new Points(geometry, material);
}
