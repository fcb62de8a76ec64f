// Switches layers and animates them in the browser. The dashboard and the handout both load this file,
// after Bokeh. Nothing here is synced back to Python, so scrubbing never waits for the server.

globalThis.netloupe ??= (() => {
  const MERGE_MS = 420
  const GLIDE_MS = 700
  const MOST_MOVING_NODES = 1500
  const LOCAL = {sync: false}
  const still = matchMedia("(prefers-reduced-motion: reduce)")

  // The current layer's curves are on Bokeh's overlay, which it would let spill over the axes.
  Object.defineProperty(Bokeh.Models.GlyphRenderer.prototype.default_view.prototype, "needs_clip", {value: true})

  // Bokeh looks for a CSS override of every colour and font on every paint, which took a fifth of the
  // page's time. No plot here is styled that way.
  Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => ""

  // Calls step(t) each frame as t eases from 0 to 1. Returns a function that jumps to the end.
  function animate(milliseconds, step) {
    const began = performance.now()
    let frame = requestAnimationFrame(function next() {
      const t = Math.min((performance.now() - began) / milliseconds, 1)
      step(t * t * (3 - 2 * t))
      frame = t < 1 ? requestAnimationFrame(next) : null
    })
    return () => {
      if (frame !== null) {
        cancelAnimationFrame(frame)
        frame = null
        step(1)
      }
    }
  }

  // The old layer's picture fades out on a canvas of its own, while the finer layer's nodes travel
  // to or from their supernodes. Bokeh has drawn the new layer underneath from the first frame.
  function animateMerge(renderer, merging) {
    const plot = Bokeh.index.find_one(renderer)?.plot_view
    if (!plot?.el.checkVisibility({visibilityProperty: true})) return () => {}
    const picture = plot.canvas_view.primary.canvas
    const [before, canvas] = [0, 1].map(() =>
      Object.assign(document.createElement("canvas"), {width: picture.width, height: picture.height}))
    before.getContext("2d").drawImage(picture, 0, 0)
    canvas.className = "merge"
    canvas.style.cssText = "position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none"
    picture.after(canvas)

    const pen = canvas.getContext("2d")
    const ratio = picture.width / plot.bbox.width
    const {x, y, to_x, to_y, size, colour} = renderer.data_source.data
    const {x_scale, y_scale} = plot.frame
    const step = (t) => {
      if (t === 1) return canvas.remove()
      pen.clearRect(0, 0, canvas.width, canvas.height)
      pen.globalAlpha = 0.8 * (1 - t) ** 2
      pen.drawImage(before, 0, 0)
      pen.globalAlpha = Math.min(1, 4 * (1 - t))
      const way = merging ? t : 1 - t
      for (let i = Math.max(0, x.length - MOST_MOVING_NODES); i < x.length; i++) {
        pen.fillStyle = colour[i]
        pen.beginPath()
        pen.arc(
          ratio * x_scale.compute(x[i] + way * (to_x[i] - x[i])),
          ratio * y_scale.compute(y[i] + way * (to_y[i] - y[i])),
          ratio * size[i] / 2, 0, 2 * Math.PI)
        pen.fill()
      }
    }
    return animate(MERGE_MS, step)
  }

  let shown = 0
  let changedAt = 0
  let running = []

  function showLayer(doc, layer) {
    const models = [...doc.all_models]
    const single = models.filter((model) => model.name === "layer-only")
    if (layer !== shown) {
      running.forEach((finish) => finish())
      // A quick drag shows each layer plainly; a step gets the animation.
      const stepping = Math.abs(layer - shown) === 1 && performance.now() - changedAt > MERGE_MS / 2
      const finer = single.filter((each) => each.tags[0] === Math.min(layer, shown) && each.data_source.data.to_x)
      running = stepping && !still.matches ? finer.map((each) => animateMerge(each, layer > shown)) : []
      shown = layer
      changedAt = performance.now()
    }
    for (const renderer of single) {
      const visible = renderer.tags[0] === layer
      if (renderer.visible !== visible) renderer.setv({visible}, LOCAL)
    }
    for (const model of models) {
      if (model.name === "layer-filter" && model.group !== `${layer}`) model.setv({group: `${layer}`}, LOCAL)
    }
  }

  // Moves a source's points from its from_x and from_y columns to their true places.
  function glide(source) {
    const data = source.data
    if (!data.from_x || still.matches) return
    const rows = (column) => (typeof column[0] === "number" ? [column] : column)
    const moves = ["x", "y"].flatMap((side) =>
      rows(data[side]).map((values, row) => [values, rows(data[`from_${side}`])[row], values.slice()]))
    const step = (t) => {
      for (const [values, from, to] of moves) {
        // Geometric steps are even on the logarithmic axes that the curves use.
        to.forEach((end, i) => {
          values[i] = t < 1 && from[i] > 0 && end > 0 ? from[i] ** (1 - t) * end ** t : end
        })
      }
      source.change.emit()
    }
    step(0)
    animate(GLIDE_MS, step)
  }

  return {showLayer, glide}
})()
