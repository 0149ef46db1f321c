// Loads the other scripts. It imports none itself, so it can say when one does not come.

const message = document.getElementById("message");
const cover = document.getElementById("cover");

message.textContent = "Loading the viewer";
cover.classList.remove("unstarted");
import("./page.js").catch((error) => {
  message.textContent = `The viewer could not be downloaded, so load the page again: ${error.message}`;
  cover.classList.add("failed");
});
