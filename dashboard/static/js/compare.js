// Two sessions on one scale.
import { dataIn, themed } from "./charts.js";
import { ceiling, drawComposition } from "./composition.js";

function paint() {
  const curves = dataIn("curves");
  const turns = curves.flatMap((curve) => curve.turns);
  const last = Math.max(1, ...turns);
  const frame = { first: Math.min(last, ...turns), last, top: Math.max(...curves.map(ceiling)) };
  document.querySelectorAll("[data-side]").forEach((chart, side) => drawComposition(chart, curves[side], frame));
}

themed(paint);
document.addEventListener("lapse:parts", paint);
