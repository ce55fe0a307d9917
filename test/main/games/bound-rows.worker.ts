import { Container, DOMAdapter, ParticleContainer, Texture, WebWorkerAdapter } from 'pixi.js';
import { Mesh, MeshBasicMaterial, PlaneGeometry, Scene } from 'three';
import { attachBatch } from 'tickwright';
import { bindParticles } from 'tickwright/pixi';
import { bindInstances } from 'tickwright/three';
import { answer } from './answer.js';
import { pixiPainter, threePainter } from './painters.js';

DOMAdapter.set(WebWorkerAdapter);
let view;
let draw;

void answer({
  async pixi({ shared }) {
    const [painter, container] = [await pixiPainter(), new ParticleContainer()];
    const stage = new Container({ children: [container] });
    bindParticles(container, (view = attachBatch(shared)), { texture: Texture.WHITE, anchor: 0.5 });
    draw = () => painter.draw(stage);
  },
  three({ shared }) {
    const [painter, mesh] = [
      threePainter(),
      new Mesh(new PlaneGeometry(), new MeshBasicMaterial()),
    ];
    const scene = new Scene().add(mesh);
    bindInstances(mesh, (view = attachBatch(shared)));
    draw = () => painter.draw(scene);
  },
  /** The first picture after which the view has the row at `x`. Only rendering updates the view. */
  async drawUntil({ x }) {
    for (;;) {
      const { at } = draw();
      if (view.values.x[0] === x) return [at(16, 32), at(48, 32)];
      await new Promise((resolve) => setTimeout(resolve));
    }
  },
});
