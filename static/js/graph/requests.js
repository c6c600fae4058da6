// A way to fetch in which each request cancels the one before, so that a slow answer cannot replace a newer one.
// It resolves to the response's text, or to nothing if cancelled, and rejects with a message for the reader.
export function latestOnly() {
  let controller;
  return async (url, params) => {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    let response, text;
    try {
      // Asking as htmx does gets a refusal as one sentence, and not as a page.
      response = await fetch(`${url}?${params}`, { signal, headers: { "HX-Request": "true" } });
      text = await response.text();
    } catch {
      if (signal.aborted) return undefined;
      throw new Error("The server cannot be reached. Check your connection, and try again.");
    }
    if (response.headers.has("HX-Redirect")) return location.reload(); // signed out
    if (!response.ok) throw new Error(text);
    return text;
  };
}
