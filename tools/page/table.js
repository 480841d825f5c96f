// A table that sorts, filters and expands. `table` has a title, columns, and rows as objects.

const FEW_ROWS = 8; // need no filter
const ROWS_IN_A_BLOCK = 64;
const SHARE_KEYS = ['outside_share', 'communicating_share', 'wait_share', 'undecided_share'];
const SHARES_COLUMN = {key: 'outside_share', heading: 'shares', unit: 'text', isBar: true};

const column = (key, heading, unit = 'text') => ({key, heading, unit});

function shareBar(row) {
    const bar = html('span', {class: 'bar', 'aria-hidden': 'true'});
    SHARE_KEYS.forEach((key, state) => {
        if (row[key] > 0) {
            bar.append(html('i', {class: 'state' + state, style: `width:${100 * row[key]}%`}));
        }
    });
    return bar;
}

// Where ranks can be looked up, their numbers and the names of hosts are links.
function lookupLink(name, value) {
    return html('a', {href: `#${name}=${encodeURIComponent(value)}`}, String(value));
}

function cellContent(row, {key, unit, isBar}, hasLinks) {
    if (isBar) {
        return shareBar(row);
    }
    if (hasLinks && row[key] !== null && /(^|_)(rank|host)$/.test(key)) {
        return lookupLink(key === 'host' ? 'host' : 'rank', row[key]);
    }
    return readable(row[key], unit);
}

const ruler = document.createElement('canvas').getContext('2d');

function textWidth(text, weight) {
    ruler.font = `${weight} 13px system-ui, sans-serif`;
    return ruler.measureText(text).width;
}

// In pixels: the least that the column needs, and what it would take with no line broken.
function columnWidth(rows, {key, unit, heading, isBar}, indentOf) {
    let longest = '';
    const shapes = new Set(); // of numbers, whose digits all have one width
    for (const row of isBar ? [] : rows) {
        const text = '  '.repeat(indentOf(row)) + readable(row[key], unit);
        longest = text.length > longest.length ? text : longest;
        if (unit !== 'text') {
            shapes.add(text.replace(/\d/g, '0'));
        }
    }
    const forHeading = greatest(heading.split(' ').map(word => textWidth(word, 600))) + 12;
    const forCells = isBar ? 110 : 1.08 * greatest([longest, ...shapes].map(text => textWidth(text, 400))) + 4;
    return [unit === 'text' ? Math.min(forCells, 130) : forCells, forCells].map(
        width => Math.ceil(Math.max(width, forHeading)) + 14);
}

// Unknown values come last either way.
function sorted(rows, {key}, direction) {
    const collator = new Intl.Collator('en', {numeric: true});
    return rows.slice().sort(({[key]: a}, {[key]: b}) => {
        if (a === null || b === null) {
            return (a === null) - (b === null);
        }
        return direction * (typeof a === 'string' ? collator.compare(a, b) : a - b);
    });
}

class TableView {
    constructor(table, hasLinks, headingTag = 'h2') {
        const {rows} = table;
        Object.assign(this, {table, hasLinks, words: [], sortedBy: null, direction: 0, showsAll: false, needed: 0});
        this.columns = table.columns.filter(
            ({key, heading}) => heading !== null && rows.some(row => row[key] !== null && row[key] !== ''));
        if (rows.length > 0 && SHARE_KEYS.every(key => key in rows[0])) {
            this.columns.splice(1, 0, SHARES_COLUMN);
        }
        this.headings = this.columns.map(shown => html('th', {scope: 'col', class: shown.unit === 'text' && 'text'},
            html('button', {click: () => this.sort(shown)}, shown.heading)));
        this.head = html('thead', {}, html('tr', {}, this.headings));
        this.grid = html('table', {'aria-label': table.title, class: rows.length <= FEW_ROWS && 'short'}, this.head);
        this.count = html('span', {class: 'note', role: 'status'});
        this.expander = html('button', {click: () => this.expand()});
        const filter = html('input', {type: 'search', placeholder: 'Filter', 'aria-label': 'Filter ' + (table.title || 'the table'),
                                      input: () => this.filter(filter.value)});
        this.element = html('section', {'data-table': table.name || null},
            table.title !== null && html(headingTag, {}, table.title),
            rows.length > FEW_ROWS && html('div', {class: 'controls'}, filter, this.expander),
            this.grid, this.count);
        this.draw();
        fitToWidth(this.element, width => this.fit(width));
    }

    // Numbers begin with the greatest, and a third click brings back the first order.
    sort(by) {
        const first = by.unit === 'text' || by.key === 'rank' ? 1 : -1;
        const next = this.direction === first ? -first : 0;
        this.direction = this.sortedBy === by ? next : first;
        this.sortedBy = this.direction !== 0 ? by : null;
        this.columns.forEach((shown, index) => this.headings[index].ariaSort =
            shown === this.sortedBy ? ['descending', null, 'ascending'][this.direction + 1] : null);
        this.draw();
    }

    filter(text) {
        this.words = text.toLowerCase().split(/\s+/).filter(word => word !== '');
        this.draw();
    }

    expand() {
        this.showsAll = !this.showsAll;
        this.draw();
    }

    matching() {
        if (this.words.length === 0) {
            return this.table.rows;
        }
        this.texts ||= this.table.rows.map(
            row => this.columns.map(({key, unit, isBar}) => isBar ? '' : readable(row[key], unit)).join(' ').toLowerCase());
        return this.table.rows.filter((_, index) => this.words.every(word => this.texts[index].includes(word)));
    }

    fit(width) {
        this.width = width;
        this.grid.classList.toggle('stacked', width < this.needed);
    }

    // The first blocks of rows are made at once, and the rest while the browser is idle.
    addRows(rows, from, indentOf) {
        const blank = html('tr', {}, this.columns.map(({heading, unit, isBar}) =>
            html('td', {'data-heading': heading, class: isBar ? 'shares' : unit === 'text' && 'text'})));
        const end = Math.min(rows.length, from + 8 * ROWS_IN_A_BLOCK);
        let block = null;
        for (let index = from; index < end; index++) {
            const row = rows[index];
            const line = blank.cloneNode(true);
            this.columns.forEach((shown, at) => {
                line.cells[at].append(cellContent(row, shown, this.hasLinks));
                line.cells[at].classList.toggle('unknown', row[shown.key] === null);
            });
            if (indentOf(row) > 0) {
                line.cells[0].style.paddingLeft = 7 + 7 * indentOf(row) + 'px';
            }
            line.classList.toggle('named', row.isNamed === true);
            block = index % ROWS_IN_A_BLOCK === 0 ? this.grid.appendChild(html('tbody')) : block;
            block.append(line);
        }
        this.timer = end < rows.length ? setTimeout(() => this.addRows(rows, end, indentOf)) : 0;
    }

    draw() {
        const {shown, indent} = this.table;
        const matches = this.matching();
        const ordered = this.sortedBy !== null ? sorted(matches, this.sortedBy, this.direction) : matches;
        const isLong = shown > 0 && matches.length > shown;
        const rows = isLong && !this.showsAll ? ordered.slice(0, shown) : ordered;
        const isTree = indent && ordered === this.table.rows;
        const indentOf = row => isTree ? clamp(row[indent], 0, 12) : 0;
        const widths = this.columns.map((each, index) => columnWidth(rows, each, index === 0 ? indentOf : () => 0));
        const total = end => widths.reduce((sum, width) => sum + width[end], 0);
        this.grid.style.setProperty('--columns', widths.map(([from, to]) => `minmax(${from}px,${to}px)`).join(' '));
        this.grid.style.setProperty('--widest', total(1) + 'px');
        this.needed = total(0);
        this.fit(this.width || Infinity);
        this.expander.hidden = !isLong;
        this.expander.textContent = this.showsAll ? `Show only ${shown}` : `Show all ${matches.length}`;
        this.count.textContent = rows.length < this.table.rows.length ? `${rows.length} of ${this.table.rows.length} rows` : '';
        clearTimeout(this.timer);
        this.grid.replaceChildren(this.head);
        this.addRows(rows, 0, indentOf);
    }
}
