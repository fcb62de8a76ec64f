// Bokeh's own formatter rounds each tick to a power of ten, which would label 20 and 50 as 10 and 100.
if (tick >= 1e-3 && tick < 1e4) return String(Number(tick.toPrecision(6)))
const [factor, power] = tick.toExponential(5).split("e").map(Number)
const raised = [...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻").join("")
return `${factor === 1 ? "" : `${factor}×`}10${raised}`
