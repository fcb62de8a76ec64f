// The hovered cell's row, column and value. Bokeh shows the returned string as plain text.
const [x0, x1, y0, y1] = source.data.extent[0]
const named = (names, share) => names[Math.min(Math.floor(share * names.length), names.length - 1)]
const row = named(source.data.rows[0], (special_vars.y - y0) / (y1 - y0))
const column = named(source.data.columns[0], (special_vars.x - x0) / (x1 - x0))
const number = Number.isNaN(value) ? "" : `${source.data.scale[0][0] || "value"}: ${Number(value.toPrecision(3))}`
return [row, column, number].filter(Boolean).join("\n")
