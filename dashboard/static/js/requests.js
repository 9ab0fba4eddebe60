export const csrfToken = () => document.querySelector("[name=csrfmiddlewaretoken]").value;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// A POST if there is a body.
export async function fetchJson(url, body) {
  const response = await fetch(url, body && { method: "POST", body, headers: { "X-CSRFToken": csrfToken() } });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}
