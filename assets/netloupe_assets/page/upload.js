// Sends files to the server in pieces. Each waits for the last to arrive, so the progress shown is true.
const PIECE_BYTES = 2 << 20

function uploader(model, report) {
  let current = null
  model.on("msg:custom", async (message) => {
    const upload = current
    if (!upload || message.ticket !== upload.ticket) return
    if (message.finished) return stop()
    const file = upload.files[message.file]
    const start = message.offset
    try {
      const data = await file.slice(start, start + PIECE_BYTES).arrayBuffer()
      if (upload !== current) return
      report(upload.sent / upload.size, `Uploading ${file.name}`)
      upload.sent += data.byteLength
      model.send_msg({action: "piece", ticket: upload.ticket, data})
    } catch {
      stop()
      model.send_msg({action: "unreadable", name: file.name})
    }
  })
  function stop() {
    current = null
    report(null, "")
  }
  function send(files, purpose = "") {
    if (!files.length) return
    const size = files.reduce((sum, file) => sum + file.size, 0)
    current = {files, size: size || 1, sent: 0, ticket: Math.random()}
    report(0, `Uploading ${files[0].name}`)
    model.send_msg({action: "upload", ticket: current.ticket, purpose, files: files.map((f) => [f.name, f.size])})
  }
  function cancel() {
    stop()
    model.send_msg({action: "abandon"})
  }
  return {send, cancel}
}

// A label that opens the file chooser. Its input stays reachable by keyboard.
function fileChooser(className, label, multiple, take, ...children) {
  const input = element("input", {type: "file", multiple, ariaLabel: label})
  input.onchange = () => {
    take([...input.files])
    input.value = ""
  }
  return element("label", {className: `chooser ${className}`}, input, ...children)
}

// Files dropped on `target` go to `take`, and `zone` lights up meanwhile.
function acceptDrops(target, zone, take) {
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files")
  for (const name of ["dragover", "dragleave", "drop"]) {
    target.addEventListener(name, (event) => {
      if (!hasFiles(event) || !zone.isConnected) return
      event.preventDefault()
      event.stopPropagation()
      zone.classList.toggle("over", name === "dragover")
      if (name === "drop") take([...event.dataTransfer.files])
    })
  }
}

function progressLine(cancel) {
  const words = element("span")
  const bar = element("progress", {max: 1, ariaLabel: "Loading"})
  const line = element("div", {className: "waiting", hidden: true}, words, bar, element("button", {onclick: cancel}, "Cancel"))
  const show = (fraction, text) => {
    line.hidden = fraction === null
    bar.value = fraction ?? 0
    words.textContent = words.title = text
  }
  return [line, show]
}

