// Adds a row to the shifts of a site or the periods of a zone.

const list = document.querySelector(".periods");
const template = list.querySelector("template");
const total = list.querySelector("[name$=TOTAL_FORMS]");

list.querySelector("button").addEventListener("click", () => {
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll("__prefix__", total.value++));
  template.previousElementSibling.querySelector("input:not([type=hidden])").focus();
});
