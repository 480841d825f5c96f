// Every rank over time. A history has one digit for each instant, which is an index of STATE_NAMES.

const STATE_NAMES = ['outside MPI', 'communicating', 'waiting', 'undecided', 'paused'];

const stateColours = STATE_NAMES.map((_, state) => getComputedStyle(document.documentElement).getPropertyValue('--state' + state).trim());
const stateChannels = stateColours.map(colour => [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16)));

// The part of the ranks, or of the instants, that is in view, with the cursor's place.
class Extent {
    constructor(from, to) {
        Object.assign(this, {from, to, first: from, count: to - from, cursor: from});
    }

    zoom(factor) {
        this.count = clamp(Math.round(this.count / factor), Math.min(8, this.to - this.from), this.to - this.from);
        this.centre();
    }

    centre() {
        this.first = clamp(this.cursor - (this.count >> 1), this.from, this.to - this.count);
    }

    moveTo(index) {
        this.cursor = clamp(Math.floor(index), this.from, this.to - 1);
        if (this.cursor < this.first || this.cursor >= this.first + this.count) {
            this.centre();
        }
    }

    // The indices that fall in one of so many equal parts.
    part(index, parts) {
        return [index, index + 1].map(edge => this.first + Math.floor(edge * this.count / parts));
    }

    percent(index) {
        return clamp(100 * (index - this.first) / this.count, 0, 100);
    }
}

function countStates(ranks, [firstRank, endRank], [firstInstant, endInstant]) {
    const counts = [0, 0, 0, 0, 0];
    for (let row = firstRank; row < endRank; row++) {
        const {history} = ranks[row];
        for (let instant = firstInstant; instant < endInstant; instant++) {
            const state = history.charCodeAt(instant) - 48;
            if (state >= 0) {
                counts[state]++;
            }
        }
    }
    return counts;
}

// Where a pixel stands for several ranks or instants, it has the mean of their colours.
function paintRanks(canvas, ranks, rows, time, width, height) {
    canvas.width = Math.min(time.count, width);
    canvas.height = Math.min(rows.count, height);
    const image = new ImageData(canvas.width, canvas.height);
    for (let y = 0, at = 0; y < canvas.height; y++) {
        for (let x = 0; x < canvas.width; x++, at += 4) {
            const counts = countStates(ranks, rows.part(y, canvas.height), time.part(x, canvas.width));
            const total = counts.reduce((a, b) => a + b);
            for (let channel = 0; channel < 3; channel++) {
                image.data[at + channel] = counts.reduce((sum, count, state) => sum + count * stateChannels[state][channel], 0) / total;
            }
            image.data[at + 3] = total > 0 ? 255 : 0;
        }
    }
    canvas.getContext('2d').putImageData(image, 0, 0);
}

function paintShares(canvas, ranks, time) {
    canvas.width = Math.min(time.count, 64);
    canvas.height = 64;
    const context = canvas.getContext('2d');
    for (let x = 0; x < canvas.width; x++) {
        const counts = countStates(ranks, [0, ranks.length], time.part(x, canvas.width));
        const total = counts.reduce((a, b) => a + b);
        let top = canvas.height;
        for (const state of [2, 3, 1, 0, 4]) {
            const height = canvas.height * counts[state] / total;
            context.fillStyle = stateColours[state];
            context.fillRect(x, top -= height, 1, height);
        }
    }
}

class RankMap {
    constructor(section, article, ranks, time) {
        Object.assign(this, {article, ranks, time, run: article.rows('run')[0], rows: new Extent(0, ranks.length), chosen: null});
        this.grid = html('div', {class: 'map', tabindex: 0, role: 'group', 'aria-label': 'Every rank over time',
                                 keydown: event => this.press(event)});
        this.readout = html('p', {class: 'readout', role: 'status'});
        this.zooms = [['Zoom in: ranks', this.rows, 4], ['Zoom out: ranks', this.rows, 1 / 4],
                      ['Zoom in: time', time, 4], ['Zoom out: time', time, 1 / 4]]
            .filter(([, extent]) => extent.count > 8)
            .map(([label, extent, factor]) => ({extent, factor, button: html('button', {click: () => this.zoom(extent, factor)}, label)}));
        const byHost = html('input', {type: 'checkbox', change: () => this.order(byHost.checked)});
        section.append(html('figure', {}, this.grid, this.readout),
            html('div', {class: 'controls'}, this.zooms.map(({button}) => button),
                 article.rows('hosts').length > 1 && html('label', {}, byHost, ' Group by host')),
            note(`Each rank's first thread, looked at once in ${readable(this.run.history_s, 'seconds')}.` +
                 (this.run.from_s !== null ? ' The dashed frame is the part of the run that stands out.' : '')),
            hint('Click the map, or use the arrow keys in it, to read a place and look that rank up. The buttons zoom around that place.'));
        article.onSelect.push(rank => this.select(rank));
        fitToWidth(this.grid, width => this.draw(this.width = width));
    }

    zoom(extent, factor) {
        extent.zoom(factor);
        this.draw();
    }

    order(isByHost) {
        const collator = new Intl.Collator('en', {numeric: true});
        this.isByHost = isByHost;
        this.ranks.sort((a, b) => (isByHost ? collator.compare(a.host, b.host) : 0) || a.rank - b.rank);
        this.select(this.chosen.rank);
    }

    select(rank) {
        this.rows.moveTo(this.ranks.findIndex(each => each.rank === rank));
        this.chosen = this.ranks[this.rows.cursor];
        this.draw();
    }

    press(event) {
        const page = Math.ceil(this.rows.count / 8);
        const [down, right] = {ArrowUp: [-1, 0], ArrowDown: [1, 0], PageUp: [-page, 0], PageDown: [page, 0],
                               ArrowLeft: [0, -1], ArrowRight: [0, 1]}[event.key] || [];
        if (down !== undefined) {
            event.preventDefault();
            this.go(this.rows.cursor + down, this.time.cursor + right * Math.ceil(this.time.count / 128));
        }
    }

    go(row, instant) {
        this.isInUse = true;
        this.rows.moveTo(row);
        this.time.moveTo(instant);
        this.article.select(this.ranks[this.rows.cursor].rank);
    }

    // A line of the grid: its labels, and a canvas that shows the ranks in `rows`.
    strip(labels, height, rows, paint, ...overlays) {
        const canvas = html('canvas', {click: event => this.go(
            rows === null ? this.rows.cursor : rows.first + rows.count * event.offsetY / canvas.clientHeight,
            this.time.first + this.time.count * event.offsetX / canvas.clientWidth)});
        paint(canvas);
        return [html('div', {class: 'side'}, labels), html('div', {style: `height:${height}px`}, canvas, overlays)];
    }

    ranksStrip(labels, height, rows, ...overlays) {
        return this.strip(labels, height, rows, canvas => paintRanks(canvas, this.ranks, rows, this.time, this.width - 82, height), ...overlays);
    }

    // Among many ranks one is too thin to see, so the blamed and the chosen one get strips of their own.
    pinned() {
        return [...new Set([this.run.rank, this.chosen.rank])].map(rank => this.ranks.findIndex(each => each.rank === rank))
            .filter(row => row >= 0 && this.ranks.length > 32)
            .flatMap(row => this.ranksStrip('rank ' + this.ranks[row].rank, 14, new Extent(row, row + 1)));
    }

    draw() {
        if (!this.width || this.chosen === null) {
            return;
        }
        const {rows, time, run, ranks} = this;
        const height = Math.min(rows.count * 28, 384);
        const step = Math.ceil(rows.count / 16);
        const labels = range(Math.ceil(rows.count / step)).map(index => rows.first + index * step).map(row =>
            html('span', {style: `top:${rows.percent(row + 0.5)}%`}, this.isByHost ? ranks[row].host : 'rank ' + ranks[row].rank));
        const between = (from, to) => `left:${time.percent(from)}%;right:${100 - time.percent(to)}%;`;
        const part = run.from_s !== null && html('div', {class: 'part', style: between(run.from_s / run.history_s, run.to_s / run.history_s)});
        const cursor = html('div', {class: 'cursor', hidden: !this.isInUse && '', style: between(time.cursor, time.cursor + 1) +
                                    `top:${rows.percent(rows.cursor)}%;height:${100 / rows.count}%`});
        const ticks = this.width < 500 ? 2 : 4;
        this.grid.replaceChildren(
            ...this.strip('all ranks', 64, null, canvas => paintShares(canvas, ranks, time), part),
            ...this.pinned(),
            ...this.ranksStrip(labels, height, rows, cursor),
            html('div'), html('div', {class: 'times'}, range(ticks + 1).map(tick =>
                html('span', {}, readable((time.first + time.count * tick / ticks) * run.history_s, 'seconds')))));
        const {rank, host, history} = this.chosen;
        this.readout.textContent = this.isInUse ? `Rank ${rank}${host && ' on ' + host}, at ` +
            `${readable((time.cursor + 0.5) * run.history_s, 'seconds')}: ${STATE_NAMES[history[time.cursor]] || 'unknown'}` : '';
        for (const {button, extent, factor} of this.zooms) {
            button.disabled = extent.count === (factor > 1 ? 8 : extent.to - extent.from);
        }
    }
}

views.map = (section, article) => {
    const hostOf = new Map(article.rows('ranks').map(({rank, host}) => [rank, host || '']));
    const ranks = article.rows('histories').map(({rank, history}) => ({rank, history, host: hostOf.get(rank)}));
    // A report of one part of a run knows nothing before and after that part.
    const from = least(ranks.map(({history}) => history.search(/\d/)).filter(instant => instant >= 0));
    const to = greatest(ranks.map(({history}) => history.search(/\d\.*$/) + 1));
    if (from < to) {
        new RankMap(section, article, ranks.sort((a, b) => a.rank - b.rank), new Extent(from, to));
    } else {
        section.append(note('This profile has no history of its ranks over time.'));
    }
};
