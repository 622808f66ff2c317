/**
 * Frames the server in a cell's output: through jupyter-server-proxy if that is installed, and otherwise directly.
 * @param {HTMLElement} output
 * @param {URL} served The address on the kernel's machine.
 */
// biome-ignore lint/correctness/noUnusedVariables: the magic appends the call.
async function showRunboard(output, served) {
  const config = document.getElementById("jupyter-config-data")?.textContent;
  const base = config ? JSON.parse(config).baseUrl : document.body.dataset.baseUrl;
  /** @type {(address: URL, mode: RequestMode) => Promise<Response | undefined>} */
  const ask = (address, mode) => fetch(address, { mode, signal: AbortSignal.timeout(10_000) }).catch(() => undefined);

  async function findWay() {
    if (!base) return served;
    const proxied = new URL(`${base}proxy/${served.port}${served.pathname}${served.search}`, location.href);
    const answer = await ask(proxied, "same-origin");
    if (answer?.ok || answer?.status === 401) return proxied;
    // The token's cookie is sent only if the frame has the notebook's host name.
    const beside = Object.assign(new URL(served), { hostname: location.hostname });
    for (const direct of [beside, served]) {
      if (await ask(new URL(direct.origin), "no-cors")) return direct;
    }
  }

  const address = (await findWay())?.href;
  if (!address) {
    output.textContent = `This browser cannot reach runboard. Run the cell again. If the notebook is on another machine, \
install jupyter-server-proxy there, or forward port ${served.port}.`;
    return;
  }
  const frame = Object.assign(document.createElement("iframe"), { src: address, title: "runboard" });
  frame.style.cssText = "display: block; width: 100%; height: 800px; border: 0";
  output.querySelector("a")?.setAttribute("href", address);
  output.prepend(frame);
}
