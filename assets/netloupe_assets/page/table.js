// Choosing how a table's columns become a network.
parts.TableLoader = function ({model}) {
  // Bokeh's next message would carry this newly added component whole, and fail on its class definition.
  // Any change of a parameter makes it count as known.
  model.rendered = true
  const send = (action, values = {}) => model.send_msg({action, ...values})
  const [waiting, showProgress] = progressLine(() => {
    upload.cancel()
    send("cancel")
  })
  const upload = uploader(model, showProgress)
  const take = (files) => upload.send(files.slice(0, 1))
  const zone = fileChooser("zone", "Table file", false, take, element("span", {}, "Drop a CSV or Excel table"),
    element("small", {}, "One row for each entity, one column for each property. Rows that are alike get strong links."))
  acceptDrops(zone, zone, take)
  const example = element("button", {onclick: () => send("elements")}, "Try the chemical elements")
  const answer = (option, value) => send("answer", {value})
  const problem = element("p", {className: "problem", role: "alert"})
  const [asking, choosing] = [element("div"), element("div")]

  follow(model, ["problem"], () => Object.assign(problem, {textContent: model.problem, hidden: !model.problem}))
  follow(model, ["work"], () => showProgress(...(model.work ?? [null, ""])))
  follow(model, ["question"], () => asking.replaceChildren(...(model.question ? [questionBox(model.question, answer)] : [])))
  follow(model, ["table"], () => {
    example.hidden = Boolean(model.table)
    choosing.replaceChildren(...(model.table ? [formOf(model.table, send)] : []))
  })
  const box = dialog("A network from a table", element("div", {className: "loader table"}, zone, example, asking, choosing, waiting, problem))
  box.onclose = () => (model.open = false)
  const show = () => (model.open ? box.showModal() : box.close())
  model.on("open", show)
  model.on("after_render", show)
  return element("div", {className: "control"}, box)
}

function formOf({summary, columns}, send) {
  const candidates = columns.filter((column) => column.distinct)
  const name = element("select", {}, ...candidates.map((column) => new Option(column.name, column.name)))
  const named = columns.find((column) => column.role === "name")
  if (!named) name.prepend(new Option("Line numbers", ""))
  name.value = named?.name ?? ""
  const bandwidth = element("input", {type: "number", min: 0, step: "any", placeholder: "sum of the weights"})
  const rows = columns.map(rowOf)
  name.onchange = () => rows.forEach((row) => row.update(name.value))
  name.onchange()

  const headings = ["Column", "Values", "Empty", "Use", "Log", "Weight", "Note"].map((words) => element("th", {}, words))
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...rows.map((row) => row.line)))
  const choices = element("div", {className: "choices"}, field("Name column", name), field("Bandwidth", bandwidth),
    element("button", {className: "outlined", type: "submit"}, "Open as a network"))
  const onsubmit = (event) => {
    event.preventDefault()
    const chosen = rows.map((row) => row.choice()).filter(Boolean)
    send("build", {name: name.value, columns: chosen, bandwidth: bandwidth.value ? bandwidth.valueAsNumber : null})
  }
  return element("form", {onsubmit}, element("p", {}, summary), element("div", {className: "rows"}, table), choices)
}

function rowOf(column) {
  const input = (what, properties) => element("input", {ariaLabel: `${what} ${column.name}`, ...properties})
  const use = input("Use", {type: "checkbox", checked: column.role === "property"})
  const log = input("Log of", {type: "checkbox", checked: column.log})
  const weight = input("Weight of", {type: "number", value: 1, min: 0, step: "any", required: true})
  const note = element("span")
  const controls = column.numeric ? [use, log, weight] : ["", "", ""]
  const cells = [column.name, column.values, column.empty ? String(column.empty) : "", ...controls, note]
  const line = element("tr", {}, ...cells.map((cell) => element("td", {title: typeof cell === "string" ? cell : ""}, cell)))
  const used = () => use.checked && !use.disabled
  function update(name) {
    use.disabled = name === column.name
    log.disabled = !used() || !column.positive
    weight.disabled = !used()
    line.classList.toggle("ignored", !used() && !use.disabled)
    const reason = {name: column.numeric ? "" : "text", property: ""}[column.role] ?? column.role
    note.textContent = note.title = use.disabled ? "names the nodes" : used() ? "" : reason
    use.onchange = () => update(name)
  }
  const choice = () => used() && {name: column.name, log: log.checked, weight: weight.valueAsNumber}
  return {line, update, choice}
}
