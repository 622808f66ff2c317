/**
 * Frames the server in a cell's output: through jupyter-server-proxy if that is installed, and otherwise directly.
 * @param {HTMLElement} output
 * @param {URL} served The address on the kernel's machine.
 */
// biome-ignore lint/correctness/noUnusedVariables: the magic appends the call.
async function showRunboard(output, served) {
  const config = document.getElementById("jupyter-config-data")?.textContent;
  const base = config ? JSON.parse(config).baseUrl : document.body.dataset.baseUrl;
  const direct = new URL(served);
  // The token's cookie is sent only if the frame has the notebook's host name.
  if (base && served.hostname === "localhost") direct.hostname = location.hostname;
  const proxied = base && new URL(`${base}proxy/${served.port}${served.pathname}${served.search}`, location.href);

  /** @type {(address: URL, mode: RequestMode) => Promise<Response | undefined>} */
  const ask = (address, mode) => fetch(address, { mode, signal: AbortSignal.timeout(10_000) }).catch(() => undefined);
  const answer = proxied && (await ask(proxied, "same-origin"));
  const isProxied = answer?.ok || answer?.status === 401;
  if (base && !isProxied && !(await ask(new URL(direct.origin), "no-cors"))) {
    output.textContent = `This browser cannot reach runboard. Run the cell again. If the notebook is on another machine, \
install jupyter-server-proxy there, or forward port ${served.port}.`;
    return;
  }
  const address = String(isProxied ? proxied : direct);
  const frame = Object.assign(document.createElement("iframe"), { src: address, title: "runboard" });
  frame.style.cssText = "display: block; width: 100%; height: 800px; border: 0";
  output.querySelector("a")?.setAttribute("href", address);
  output.prepend(frame);
}
