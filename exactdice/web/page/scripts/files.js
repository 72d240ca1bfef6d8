// Files in from the device and out to it.

import { button, el } from "./dom.js";

/** @param {File} file @param {number} limit @returns {Promise<string>} */
export function base64Of(file, limit) {
  return new Promise((resolve, reject) => {
    if (file.size > limit) {
      throw new Error(
        `${file.name} is over ${limit / 1e6} MB. The command line has no such limit.`,
      );
    }
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:(.*base64,)?/, ""));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Is it a folder?`));
    reader.readAsDataURL(file);
  });
}

/** @param {Made} made */
export function bytesOf({ content }) {
  return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
}

/** @param {string} name @param {BlobPart} content */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} label
 * @param {(...files: File[]) => unknown} chosen
 * @param {string} [kind] The button's class.
 */
export function filePicker(label, chosen, kind, multiple = false) {
  const input = el("input", { type: "file", hidden: true, multiple });
  input.addEventListener("change", () => {
    if (input.files?.[0]) chosen(...input.files);
    input.value = "";
  });
  return [button(label, () => input.click(), { class: kind }), input];
}
