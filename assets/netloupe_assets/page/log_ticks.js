// Ticks at powers of ten; at 1, 2 and 5 times those on a short axis; evenly spaced on a very short one.
const [low, high] = [cb_data.start, cb_data.end].sort((a, b) => a - b)
const decades = Math.log10(high / low)
if (!(decades > 0 && decades < 1000)) return []
if (decades < 0.6) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 2))
  const step = unit * [1, 2, 5].find((factor) => (high - low) / (unit * factor) <= 6)
  return Array.from({length: 8}, (_, i) => Number(((Math.ceil(low / step) + i) * step).toPrecision(12)))
    .filter((tick) => tick <= high)
}
const stride = Math.ceil(decades / 6)
const ticks = []
for (let power = stride * Math.floor(Math.log10(low) / stride); power <= Math.log10(high); power += stride) {
  ticks.push(...(decades < 2 ? [1, 2, 5] : [1]).map((factor) => Number(`${factor}e${power}`)))
}
return ticks.filter((tick) => tick >= low && tick <= high)
