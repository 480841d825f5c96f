// Matrices: between the ranks of a profile, and between the hosts of a health check.

// A cell is {from, to, text, shade}, with a shade from 0 to 1. Rows and columns are numbered up to `count`.
function heatMap({title, cells, count, nameOf, tickOf, rows, columns, colour, caption}) {
    const plot = html('div', {class: 'plot', role: 'img', 'aria-label': title});
    fitToWidth(plot, width => {
        const [left, top] = [68, 38];
        const side = Math.min((Math.min(width, 540) - left - 16) / count, 72);
        const whole = side * count;
        const every = pitch => range(count).filter(index => index % Math.ceil(pitch / side) === 0);
        const middle = index => (index + 0.5) * side;
        const tick = index => tickOf(index).length > 6 ? '..' + tickOf(index).slice(-5) : tickOf(index);
        plot.replaceChildren(svg('svg', {width, height: top + whole + 4},
            svg('text', {x: left, y: 13}, columns),
            svg('text', {transform: `translate(12 ${top}) rotate(-90)`, 'text-anchor': 'end'}, rows),
            svg('rect', {class: 'grid', x: left, y: top, width: whole, height: whole}),
            every(46).map(index => svg('text', {x: left + middle(index), y: top - 6, 'text-anchor': 'middle'}, tick(index))),
            every(22).map(index => svg('text', {x: left - 5, y: top + middle(index) + 4, 'text-anchor': 'end'}, tick(index))),
            // A cell of next to nothing is grey, so that noise does not look like a finding.
            cells.map(({from, to, text, shade}) => svg('rect',
                {x: left + to * side, y: top + from * side, width: side, height: side,
                 fill: shade < 0.02 ? 'var(--state0)' : colour, opacity: 0.15 + 0.65 * clamp(shade, 0, 1)},
                svg('title', {}, `${rows} ${nameOf(from)}, ${columns} ${nameOf(to)}: ${text}`))),
            side < 60 ? [] : cells.map(({from, to, text}) => svg('text',
                {class: 'value', x: left + middle(to), y: top + middle(from) + 4, 'text-anchor': 'middle'}, text))));
    });
    return html('figure', {}, html('h3', {}, title), plot, note(caption));
}

views.matrices = (section, article) => {
    const {size, each, unlisted_bytes: unlisted} = article.rows('layout')[0];
    const common = {
        count: Math.ceil(size / each),
        tickOf: group => String(group * each),
        nameOf: group => each > 1 ? `${group * each}-${Math.min(size, (group + 1) * each) - 1}` : group,
    };
    // No cell has the full colour unless it reaches `leastFull`.
    const matrix = (name, unit, leastFull, rest, remark = '') => {
        const pairs = article.rows(name);
        const full = Math.max(greatest(pairs.map(pair => pair.amount)), leastFull);
        return pairs.length > 0 && heatMap({
            ...common, ...rest,
            cells: pairs.map(({from, to, amount}) => ({from, to, text: readable(amount, unit), shade: amount / full})),
            caption: `The full colour is ${readable(full, unit)}.` + (each > 1 ? ` A cell sums ${each} ranks each way.` : '') + remark,
        });
    };
    const figures = [
        matrix('wait_matrix', 'seconds', each * article.rows('run')[0].run_s / 4,
               {title: 'Who waited for whom', rows: 'waiting rank', columns: 'late rank', colour: 'var(--state2)'}),
        matrix('send_matrix', 'bytes', 0, {title: 'Point-to-point traffic', rows: 'sender', columns: 'receiver', colour: 'var(--state1)'},
               unlisted > 0 ? ` Another ${readable(unlisted, 'bytes')} went to ranks that the profile does not list.` : ''),
    ].filter(Boolean);
    if (figures.length > 0) {
        section.append(html('h2', {}, 'Between ranks'), html('div', {class: 'figures pair'}, figures));
    }
};

// Also gives the health check's tables the names of their hosts, in place of numbers.
views.links = (section, article) => {
    const hosts = article.rows('health_hosts');
    const suspects = new Set(article.rows('suspects').filter(({peer}) => peer === null).map(({host}) => host));
    const each = Math.ceil(hosts.length / 64);
    const links = article.rows('links').filter(({host, peer}) => hosts[host] && hosts[peer]);
    const nameOf = group => hosts[group * each].name + (each > 1 ? ' and those after it' : '');
    const matrix = (title, unit, keys, slowdown) => {
        const ways = links.flatMap(link => [{from: link.host, to: link.peer, value: link[keys[0]]},
                                            {from: link.peer, to: link.host, value: link[keys[1]]}]).filter(way => way.value > 0);
        const usual = ways.map(way => way.value).sort((a, b) => a - b)[ways.length >> 1];
        const groups = groupBy(ways.map(({from, to, value}) => ({
            from: Math.floor(from / each), to: Math.floor(to / each), text: readable(value, unit), shade: (slowdown(value / usual) - 1.25) / 2,
        })), ({from, to}) => from * 64 + to);
        return ways.length > 0 && heatMap({
            title, nameOf, tickOf: group => hosts[group * each].name, count: Math.ceil(hosts.length / each), rows: 'from', columns: 'to',
            colour: 'var(--state2)', cells: [...groups.values()].map(cells => cells.reduce((a, b) => a.shade > b.shade ? a : b)),
            caption: `The median is ${readable(usual, unit)}. Colour begins at 1.3 times as slow as that, and is full at 3.` +
                     (each > 1 ? ` A cell has the worst of ${each} hosts each way.` : ''),
        });
    };
    if (links.length > 0) {
        section.append(html('h2', {}, 'Between hosts'), html('div', {class: 'figures pair'},
            matrix('Latency', 'seconds', ['latency_s', 'latency_s'], ratio => ratio),
            matrix('Bandwidth, MB/s', 'rate', ['out_megabytes_per_s', 'back_megabytes_per_s'], ratio => 1 / ratio)));
    }
    hosts.forEach(host => host.isNamed = suspects.has(host.name));
    article.rows('cores').forEach(core => core.host = hosts[core.host]?.name ?? null);
    article.rows('links').forEach(link => [link.host, link.peer] = [link.host, link.peer].map(index => hosts[index]?.name ?? null));
};
