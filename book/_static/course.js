// Mend what the theme leaves out for keyboards and screen readers.
function markScrollers() {
  for (const box of document.querySelectorAll(".bd-article :is(pre, div.math, .output, mjx-container[display])")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}

addEventListener("load", async () => {
  for (const button of document.querySelectorAll("button.search-button-field, button.search-button__button")) {
    button.setAttribute("aria-label", "Search");
  }
  await window.MathJax?.startup?.promise;
  markScrollers();
  addEventListener("resize", markScrollers);
  addEventListener("toggle", markScrollers, true);
  document.documentElement.dataset.ready = "true";
});

// Paper is white, whatever the theme on screen.
let themeOnScreen;
addEventListener("beforeprint", () => {
  themeOnScreen = document.documentElement.dataset.theme;
  document.documentElement.dataset.theme = "light";
});
addEventListener("afterprint", () => (document.documentElement.dataset.theme = themeOnScreen));
