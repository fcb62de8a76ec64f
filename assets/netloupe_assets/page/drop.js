// A place to drop or choose files.
parts.FileDrop = function ({model}) {
  // Bokeh can't send a message from a class that joined the page late until some parameter has changed.
  model.rendered = true
  const [waiting, showProgress] = progressLine(() => upload.cancel())
  const upload = uploader(model, showProgress)
  const words = element("span")
  const take = (files) => upload.send(model.multiple ? files : files.slice(0, 1))
  const zone = fileChooser("zone", model.label, model.multiple, take, words)
  const problem = element("p", {className: "problem", role: "alert"})
  acceptDrops(zone, zone, take)
  follow(model, ["label", "problem"], () => {
    words.textContent = model.label
    problem.textContent = model.problem
    problem.hidden = !model.problem
  })
  return element("div", {className: "loader compact"}, zone, waiting, problem)
}
