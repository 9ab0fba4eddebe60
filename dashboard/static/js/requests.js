const SAVE_WITHIN_MS = 15_000;

// From the cookie, since logging in again in another tab outdates the token in the page.
const csrfToken = () => document.cookie.match(/(?:^|; )sitesafety_csrf=([^;]*)/)?.[1];

// Resolves to the answer's status, which is 0 if there was none or it led to the login form.
export async function post(url, fields) {
  const response = await fetch(url, {
    method: "POST",
    body: new URLSearchParams(fields),
    headers: { "X-CSRFToken": csrfToken(), Accept: "application/json" },
    redirect: "manual",
    signal: AbortSignal.timeout(SAVE_WITHIN_MS),
  }).catch(() => null);
  return response?.status ?? 0;
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// A POST if there is a body.
export async function fetchJson(url, body) {
  const response = await fetch(url, body && { method: "POST", body, headers: { "X-CSRFToken": csrfToken() } });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}
