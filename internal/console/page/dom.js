// Everything is written as text, never as markup, because names and transcripts are other people's.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} id */
export const box = (id) => find(id, HTMLElement);

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Leaves text that is the same alone, so that it is not announced again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string | number} time */
export const clock = (time) => new Date(time).toLocaleTimeString("zh-CN", { hour12: false });

let noticeTimer = 0;

/** @param {string} text */
export function notify(text) {
  box("notice").textContent = text;
  box("notice").hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (box("notice").hidden = true), 8000);
}
