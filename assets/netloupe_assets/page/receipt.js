// The receipt of what was read, with a control for each reading.
function questionBox(question, answer) {
  const choices = question.choices.map(([value, text]) =>
    element("button", {className: "outlined", onclick: () => answer(question.option, value)}, text))
  return element("div", {className: `question ${question.option}`, role: "group", ariaLabel: "Question"}, element("p", {}, question.text), ...choices)
}

function readingControl({option, label, value, choices, hint}, override) {
  const control = choices
    ? element("select", {}, ...choices.map(([value, text]) => element("option", {value}, text)))
    : element("input", {type: "text", placeholder: hint})
  control.value = value
  control.name = option
  control.classList.toggle("chosen", value !== "")
  control.onchange = () => override(option, control.value)
  return field(label, control)
}

function previewTable({columns, roles, rows}) {
  const row = (tag, cells) =>
    element("tr", {}, ...cells.map((text, at) => element(tag, {className: roles[at] === "ignored" ? "ignored" : ""}, text)))
  const roleRow = row("th", roles)
  roleRow.className = "roles"
  const table = element("table", {ariaLabel: "Preview"},
    element("thead", {}, roleRow, row("th", columns)), element("tbody", {}, ...rows.map((cells) => row("td", cells))))
  return element("div", {className: "rows"}, table)
}

function receiptParts(receipt, readings, override) {
  const facts = element("dl", {}, ...(receipt?.facts ?? []).flatMap(([item, words]) =>
    [element("dt", {}, item), element("dd", {}, words)]))
  const controls = element("fieldset", {}, element("legend", {}, "Read it another way"),
    ...readings.map((reading) => readingControl(reading, override)))
  const sides = element("div", {className: "sides"}, ...(receipt ? [facts] : []), ...(readings.length ? [controls] : []))
  return receipt?.preview ? [previewTable(receipt.preview), sides] : [sides]
}

