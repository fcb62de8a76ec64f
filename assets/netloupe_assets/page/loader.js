// The sidebar's source panel: samples, files, the generator, and what was read.
function generatorDialog(generate) {
  const number = (value, min, step) => element("input", {type: "number", required: true, value, min, step})
  const inputs = {
    nodes: number(2000, 4, 1), degree: number(10, 0, "any"), gamma: number(2.5, 1.5, "any"), beta: number(2, 0, "any"),
    seed: number(0, 0, 1),
  }
  const labels = {nodes: "Nodes", degree: "Mean degree", gamma: "Exponent γ", beta: "Coupling β", seed: "Random seed"}
  const known = element("input", {type: "checkbox"})
  const form = element("form", {},
    element("p", {}, "Nodes lie on a circle, and near or popular ones link. A smaller γ gives larger hubs, and a larger β more triangles."),
    element("fieldset", {}, ...Object.entries(inputs).map(([name, input]) => field(labels[name], input))),
    element("label", {}, known, " Show the true coordinates instead of inferring them"),
    element("button", {className: "outlined"}, "Generate"))
  const box = dialog("Generate an S¹ network", form)
  box.className = "narrow"
  form.onsubmit = (event) => {
    event.preventDefault()
    const values = Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, input.valueAsNumber]))
    generate({...values, known: known.checked})
    box.close()
  }
  return box
}

parts.SourcePanel = function ({model}) {
  const send = (action, more) => model.send_msg({action, ...more})
  const override = (option, value) => send("override", {option, value})
  const button = (text, onclick, more) => element("button", {onclick, ...more}, text)

  const [uploading, showUpload] = progressLine(() => upload.cancel())
  const [working, showWork] = progressLine(() => send("cancel"))
  const [rereading, showRereading] = progressLine(() => send("cancel"))
  const upload = uploader(model, showUpload)
  const samples = element("select", {onchange: () => send("sample", {slug: samples.value})})
  const zone = fileChooser("zone", "Open a file", true, upload.send,
    element("span", {}, "Drop a file, or ", element("u", {}, "browse")),
    element("small", {}, "Edge list, matrix, Excel, GraphML, project…"))
  acceptDrops(document, zone, upload.send)
  const nodeTable = fileChooser("link", "Add a node table", false, (files) => upload.send(files, "nodes"), "Node table")
  nodeTable.title = "Add names and attributes to the open network, from CSV or Excel"

  const notices = [element("div"), element("div")]
  const body = element("div")
  const receipt = dialog("What was read", rereading, notices[1], body)
  const generator = generatorDialog((values) => send("generate", {values}))
  const summary = button("", () => receipt.showModal(), {className: "summary", ariaLabel: "What was read"})
  const more = element("div", {className: "more"},
    button("Generate", () => generator.showModal(), {title: "Draw a network from the S¹ model"}),
    button("From a table", () => send("table"), {title: "Link the rows of a table of properties by their similarity"}),
    nodeTable)

  follow(model, ["samples", "sample", "title"], () => {
    const own = model.sample ? [] : [element("option", {value: "", disabled: true}, model.title || "Opening…")]
    samples.replaceChildren(...own, ...model.samples.map(([value, text, title]) => element("option", {value, title}, text)))
    samples.value = model.sample
  })
  follow(model, ["work"], () => [showWork, showRereading].forEach((show) => show(...(model.work ?? [null, ""]))))
  follow(model, ["problem", "question", "readings"], () => {
    samples.value = model.sample
    notices.forEach((notice, inDialog) => {
      const said = model.question
        ? questionBox(model.question, override)
        : element("p", {className: "problem", role: "alert"}, model.problem)
      const actions = element("div", {className: "more"},
        ...(model.readings.length && model.refused && !inDialog ? [button("Reading options", () => receipt.showModal())] : []),
        button("Dismiss", () => send("dismiss")))
      notice.replaceChildren(...(model.question || model.problem ? [said, actions] : []))
    })
  })
  follow(model, ["receipt", "readings", "refused"], () => {
    const focused = body.getRootNode().activeElement?.name
    body.replaceChildren(...receiptParts(model.refused ? null : model.receipt, model.readings, override))
    if (focused) body.querySelector(`[name="${focused}"]`)?.focus()
    const [counts, kind, remarks] = model.receipt?.summary ?? []
    summary.hidden = !model.receipt
    summary.replaceChildren(element("strong", {}, counts), element("span", {}, kind),
      element("span", {className: "open"}, remarks ? `${remarks} · ` : "", element("u", {}, "What was read")))
  })
  return element("div", {className: "loader"},
    field("Network", samples), zone, more, uploading, working, notices[0], summary, receipt, generator)
}
