import { Color, Group, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import {
  attachBatch,
  type BatchView,
  createRuntime,
  ease,
  from,
  orbitCamera,
  repeatForever,
} from 'tickwright';
import { threeAdapter } from 'tickwright/three';
import { logFrames } from '../game/frame-log.js';
import { GEM_LAYER, Gems, POINT_LAYER } from './gems.js';
import type { ToWorker } from './messages.js';

const ORBIT = { center: { x: 0, y: 0, z: 0 }, radius: 20, angleZ: 0, deltaAngleZ: 360, angleX: 0 };

const scene = new Scene();
scene.background = new Color(0x070912);
// The rig circles on the level; the camera rides above it and looks down.
const camera = new PerspectiveCamera(38, 2, 1, 100);
camera.position.y = 10;
camera.rotation.x = -Math.atan2(11.2, ORBIT.radius);
const rig = new Group().add(camera);
rig.position.z = ORBIT.radius;
scene.add(rig);

let renderer: WebGLRenderer | undefined;
let field: { reader: BatchView; gems: Gems } | undefined;

function start(canvas: OffscreenCanvas, meter: MessagePort): WebGLRenderer {
  const started = new WebGLRenderer({ canvas });
  const runtime = createRuntime({ adapters: [threeAdapter], autoApply: false });
  runtime.run(rig, repeatForever(orbitCamera(40, ORBIT)));
  runtime.run(camera, ease(from(2, { fov: 70 }), 'cubicOut'));

  const logFrame = logFrames(meter);
  requestAnimationFrame(function draw(now) {
    requestAnimationFrame(draw);
    runtime.apply(now);
    // Only frames in which the rows moved are counted, so a starved reader would show.
    if (field?.reader.update(now)) {
      field.gems.upload();
      logFrame();
    }
    started.render(scene, camera);
  });
  return started;
}

addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === 'start') renderer = start(data.canvas, data.meter);
  else if (data.type === 'resize') renderer?.setSize(data.width, data.height, false);
  else if (data.type === 'style') camera.layers.set(data.instanced ? GEM_LAYER : POINT_LAYER);
  else {
    field?.reader.dispose();
    field?.gems.dispose();
    const reader = attachBatch(data.shared);
    field = { reader, gems: new Gems(reader.count, reader.values) };
    scene.add(field.gems.group);
  }
});
