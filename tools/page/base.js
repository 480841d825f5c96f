// Making elements, and drawing again when their width changes.

// By the data-view of an empty section: function (section, article), which fills it.
const views = {};

// Children that are strings become text, never markup. Null and false are left out.
function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === 'function') {
            element.addEventListener(name, value);
        } else if (value !== null && value !== false) {
            element.setAttribute(name, value);
        }
    }
    for (const child of children.flat()) {
        if (child !== null && child !== false) {
            element.append(child);
        }
    }
    return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
    fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const note = text => html('p', {class: 'note'}, text);
const hint = text => html('p', {class: 'note hint'}, text);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const greatest = values => values.reduce((a, b) => Math.max(a, b), -Infinity);
const least = values => values.reduce((a, b) => Math.min(a, b), Infinity);
const range = count => Array.from({length: count}, (_, index) => index);

// A Map from each key to its items, in order of first appearance.
function groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        (groups.get(key) || groups.set(key, []).get(key)).push(item);
    }
    return groups;
}

// Charts are drawn at their real width, not scaled, so that their text keeps its size.
let fitted = [];

function fitToWidth(element, draw) {
    fitted.push({element, draw, width: 0});
}

function refit() {
    fitted = fitted.filter(entry => entry.element.isConnected);
    const widths = fitted.map(entry => entry.element.clientWidth);
    fitted.forEach((entry, index) => {
        if (widths[index] !== entry.width && widths[index] > 0) {
            entry.width = widths[index];
            entry.draw(entry.width);
        }
    });
}
