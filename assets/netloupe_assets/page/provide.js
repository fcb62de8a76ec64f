// Has Panel's module loader take `source` for the module at `address`, in place of fetching it.
function provideModule(address, source) {
  if (document.getElementById(address)) return
  const imports = {[address]: URL.createObjectURL(new Blob([source], {type: "text/javascript"}))}
  const map = {id: address, type: "importmap-shim", textContent: JSON.stringify({imports})}
  document.head.append(Object.assign(document.createElement("script"), map))
}
