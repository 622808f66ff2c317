// Loads a plugin's scripts and style sheets.

export function loadStyle(link: HTMLLinkElement, href: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    Object.assign(link, { rel: "stylesheet", href, onload: resolve });
    link.onerror = () => reject(new Error(`${href} could not be loaded.`));
    document.head.append(link);
  });
}

export function loadModule<Exports>(path: string): Promise<Exports> {
  return import(new URL(path, document.baseURI).href);
}
