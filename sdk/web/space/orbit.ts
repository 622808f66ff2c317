// One view of one shape: its camera, its controls, and its picture.

import {
  AmbientLight,
  Box3,
  DirectionalLight,
  LinearSRGBColorSpace,
  MOUSE,
  PerspectiveCamera,
  Scene,
  Sphere,
  TOUCH,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { modelOf } from "./model";
import type { Shape } from "./props";

const PICKING_PIXELS = 10;
const SLANT = new Vector3(0.5, 0.45, 1).normalize();
const ABOVE = new Vector3(0, 0, 1);

/** A page may have only a few WebGL contexts, so all views draw with this one, and copy its picture. */
let shared: WebGLRenderer | undefined;

function renderer(): WebGLRenderer {
  try {
    shared ??= new WebGLRenderer({ alpha: true, antialias: true });
  } catch {
    throw new Error("This browser has no WebGL 2, which the 3D view needs. It may be turned off in its settings.");
  }
  // Colours are given as they are to be shown.
  shared.outputColorSpace = LinearSRGBColorSpace;
  return shared;
}

export class Orbit {
  readonly #camera = new PerspectiveCamera();
  readonly #scene = new Scene();
  readonly #controls: OrbitControls;
  readonly #canvas: HTMLCanvasElement;
  readonly #onDrawn: () => void;
  #model: ReturnType<typeof modelOf> | undefined;
  #positions: Float32Array = new Float32Array();
  #radius = 1;
  #frame = 0;

  /** Throws if the browser cannot draw in 3D. */
  constructor(element: HTMLElement, canvas: HTMLCanvasElement, onDrawn: () => void) {
    renderer();
    this.#canvas = canvas;
    this.#onDrawn = onDrawn;
    const lamp = new DirectionalLight(0xffffff, 2);
    lamp.position.set(0.4, 0.6, 1);
    this.#scene.add(new AmbientLight(0xffffff, 1.2), this.#camera.add(lamp, lamp.target));
    this.#controls = new OrbitControls(this.#camera, element);
    this.#controls.listenToKeyEvents(element);
    this.#controls.addEventListener("change", () => this.draw());
  }

  show(shape: Shape | undefined): void {
    this.#model?.removeFromParent().geometry.dispose();
    // It goes only once the next has been drawn, so that the compiled shader that they share is kept.
    const previous = this.#model?.material;
    this.#model = shape && modelOf(shape);
    requestAnimationFrame(() => requestAnimationFrame(() => previous?.dispose()));
    if (!shape || !this.#model) return;
    this.#model.frustumCulled = false;
    this.#model.geometry.boundingSphere = new Sphere();
    this.#positions = shape.positions;
    this.#scene.add(this.#model);
    this.draw();
  }

  fit(flat: boolean, fieldOfView: number): void {
    const box = new Box3();
    const point = new Vector3();
    for (let at = 0; at < this.#positions.length; at += 3) {
      if (Number.isFinite(point.fromArray(this.#positions, at).lengthSq())) box.expandByPoint(point);
    }
    const size = box.getSize(new Vector3());
    const aspect = this.#canvas.clientWidth / this.#canvas.clientHeight || 1;
    const reach = flat ? 1.08 * Math.max(size.y, size.x / aspect) : (0.9 * size.length()) / Math.min(aspect, 1);
    this.#radius = reach / 2 || 1;
    this.#camera.fov = fieldOfView;
    const distance = this.#radius / Math.tan((fieldOfView * Math.PI) / 360);
    box.getCenter(this.#controls.target);
    this.#camera.position.copy(this.#controls.target).addScaledVector(flat ? ABOVE : SLANT, distance);
    Object.assign(this.#controls, { enableRotate: !flat, zoomToCursor: flat });
    this.#controls.mouseButtons.LEFT = flat ? MOUSE.PAN : MOUSE.ROTATE;
    this.#controls.touches.ONE = flat ? TOUCH.PAN : TOUCH.ROTATE;
    this.#controls.update();
    this.draw();
  }

  /** At the next frame, however often it is asked until then. */
  draw(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      const { clientWidth, clientHeight } = this.#canvas;
      const [width = 0, height = 0] = [clientWidth, clientHeight].map((length) =>
        Math.round(length * devicePixelRatio),
      );
      if (width === 0 || height === 0) return;
      const distance = this.#controls.getDistance();
      Object.assign(this.#camera, { aspect: width / height, near: distance / 100, far: distance + 20 * this.#radius });
      this.#camera.updateProjectionMatrix();
      const { domElement } = renderer();
      if (domElement.width !== width || domElement.height !== height) renderer().setSize(width, height, false);
      renderer().render(this.#scene, this.#camera);
      Object.assign(this.#canvas, { width, height }).getContext("2d")?.drawImage(domElement, 0, 0);
      this.#onDrawn();
    });
  }

  /** Where a point is drawn, in CSS pixels. NaN if it is behind the camera. */
  placeOf(point: number, size = this.#canvas.getBoundingClientRect()): [left: number, top: number] {
    const { x, y, z } = new Vector3().fromArray(this.#positions, 3 * point).project(this.#camera);
    return [z < 1 ? ((1 + x) * size.width) / 2 : Number.NaN, ((1 - y) * size.height) / 2];
  }

  pointAt({ clientX, clientY }: MouseEvent): number | undefined {
    const box = this.#canvas.getBoundingClientRect();
    let [found, least]: [number | undefined, number] = [undefined, PICKING_PIXELS ** 2];
    for (let point = 0; 3 * point < this.#positions.length; point++) {
      const [left, top] = this.placeOf(point, box);
      const squared = (box.left + left - clientX) ** 2 + (box.top + top - clientY) ** 2;
      if (squared < least) [found, least] = [point, squared];
    }
    return found;
  }

  dispose(): void {
    cancelAnimationFrame(this.#frame);
    this.#controls.dispose();
    this.show(undefined);
  }
}
