// Two sessions on one scale.
import { dataIn, themed } from "./charts.js";
import { ceiling, drawComposition } from "./composition.js";

const curves = dataIn("curves");
const turns = curves.flatMap((curve) => curve.turns);
const frame = { first: turns.length ? Math.min(...turns) : 1, last: Math.max(1, ...turns), top: Math.max(...curves.map(ceiling)) };

themed(() => document.querySelectorAll("[data-side]").forEach((chart, side) => drawComposition(chart, curves[side], frame)));
