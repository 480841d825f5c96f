// Curves on logarithmic axes. A series is {name, style, points}, and a point {x, y, low, high, isHollow}.

const CURVE_COLOURS = 7;
const DASHES = [null, '7 3', '2 3', '9 3 2 3'];
const MARKERS = ['M-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0', 'M-3-3h6v6h-6z', 'M0-4l4 7h-8z', 'M0-4l4 4l-4 4l-4-4z',
                 'M0 4l4-7h-8z'];

// Past the seventh, a curve's dashes tell it from the one with the same colour.
function curveGroup(style, children) {
    const colour = `var(--curve${style % CURVE_COLOURS})`;
    return svg('g', {class: 'curve', stroke: colour, fill: colour, 'stroke-width': 1.6}, children);
}

const curveLine = (style, points) => svg('polyline',
    {points, fill: 'none', 'stroke-dasharray': DASHES[Math.floor(style / CURVE_COLOURS) % DASHES.length]});

const curveMarker = (style, x, y, isHollow, ...children) => svg('path',
    {d: MARKERS[style % MARKERS.length], transform: `translate(${x} ${y})`, fill: isHollow ? 'var(--paper)' : null}, children);

function legend(series) {
    return html('p', {class: 'keys'}, series.map(({name, style}) => html('span', {},
        svg('svg', {width: 30, height: 12, 'aria-hidden': 'true'}, curveGroup(style, [curveLine(style, '0,6 30,6'), curveMarker(style, 15, 6)])),
        name)));
}

// Round values that enclose the data, as few as six.
function logTicks(from, to) {
    const span = Math.log10(to / from);
    const steps = [[0.25, [1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9]], [0.7, [1, 1.5, 2, 3, 5, 7]],
                   [1.8, [1, 2, 5]], [Infinity, [1]]].find(([most]) => span < most)[1];
    const all = [];
    for (let power = Math.floor(Math.log10(from)) - 1; power <= Math.ceil(Math.log10(to)) + 1; power++) {
        all.push(...steps.map(step => Number((step * 10 ** power).toPrecision(3))));
    }
    const first = all.findLastIndex(value => value <= from);
    return all.slice(first, Math.max(all.findIndex(value => value >= to), first + 1) + 1);
}

// 0 bytes stands one step below 1.
const xPosition = x => Math.log2(Math.max(x, 0.5));

function pointText(point, unit) {
    const interval = point.low > 0 && point.high > 0 ? ` (${readable(point.low, unit)} to ${readable(point.high, unit)})` : '';
    return readable(point.y, unit) + interval;
}

function drawAxes({xUnit, yUnit, reference}, xs, ticks, scale) {
    const parts = [];
    let lastY = Infinity;
    for (const tick of ticks) {
        if (lastY - scale.y(tick) >= 16) {
            lastY = scale.y(tick);
            parts.push(svg('path', {class: 'grid', d: `M${scale.left} ${lastY}H${scale.right}`}),
                       svg('text', {x: scale.left - 8, y: lastY + 4, 'text-anchor': 'end'}, tickText(tick, yUnit)));
        }
    }
    let lastX = -Infinity;
    for (const x of xs) {
        if (scale.x(x) - lastX >= (xUnit === 'bytes' ? 56 : 36)) {
            lastX = scale.x(x);
            parts.push(svg('path', {class: 'grid', d: `M${lastX} ${scale.top}V${scale.bottom}`}),
                       svg('text', {x: lastX, y: scale.bottom + 17, 'text-anchor': 'middle'}, readable(x, xUnit)));
        }
    }
    return reference ? [...parts, svg('path', {class: 'reference', d: `M${scale.left} ${scale.y(reference)}H${scale.right}`})] : parts;
}

function drawCurve({style, points}, scale, describe) {
    const at = (point, y) => `${scale.x(point.x)},${scale.y(y > 0 ? y : point.y)}`;
    const band = [...points.map(point => at(point, point.low)), ...points.map(point => at(point, point.high)).reverse()];
    return curveGroup(style, [
        svg('polygon', {points: band.join(' '), stroke: 'none', opacity: 0.18}),
        curveLine(style, points.map(point => at(point, point.y)).join(' ')),
        ...points.map(point => svg('path', {d: `M${at(point, point.low)}L${at(point, point.high)}`, 'stroke-width': 1})),
        // One point may hide another, so each names all that have its size.
        ...points.map(point => curveMarker(style, scale.x(point.x), scale.y(point.y), point.isHollow, svg('title', {}, describe(point.x)))),
    ]);
}

// `chart` has a title, the series, xUnit, yUnit, and perhaps a reference to draw a line at and an xName.
function curveChart(chart) {
    const series = chart.series.map(each => ({...each, points: each.points.filter(point => point.y > 0).sort((a, b) => a.x - b.x)}))
                               .filter(each => each.points.length > 0);
    const byX = groupBy(series.flatMap(({name, points}) => points.map(point => ({name, point}))), ({point}) => point.x);
    const xs = [...byX.keys()].sort((a, b) => a - b);
    if (xs.length === 0) {
        return null;
    }
    const ys = series.flatMap(({points}) => points.flatMap(({y, low, high}) => [y, low, high, chart.reference])).filter(y => y > 0);
    const ticks = logTicks(clamp(least(ys), 1e-12, 1e18), clamp(greatest(ys), 1e-12, 1e18));
    const describe = x => [readable(x, chart.xUnit) + (chart.xName || ''),
                           ...byX.get(x).map(({name, point}) => `${name}: ${pointText(point, chart.yUnit)}`)].join('\n');
    const readout = html('p', {class: 'readout', role: 'status'});
    let scale = null;
    let chosen = -1;
    const choose = index => readout.textContent = describe(xs[chosen = clamp(index, 0, xs.length - 1)]);
    const plot = html('div', {
        class: 'plot', tabindex: 0, role: 'group', 'aria-label': `${chart.title}; the arrow keys read its points`,
        keydown: event => {
            const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
            if (step) {
                choose(chosen + step);
            }
        },
        click: event => {
            const distances = xs.map(x => Math.abs(scale.x(x) + plot.getBoundingClientRect().left - event.clientX));
            choose(distances.indexOf(least(distances)));
        },
    });
    fitToWidth(plot, width => {
        const [left, right, top, bottom] = [chart.yUnit === 'bandwidth' ? 92 : 62, width - 26, 10, 206];
        const part = (value, from, to) => to > from ? (value - from) / (to - from) : 0.5;
        scale = {left, right, top, bottom,
                 x: x => left + (right - left) * part(xPosition(x), xPosition(xs[0]), xPosition(xs.at(-1))),
                 y: y => bottom - (bottom - top) * part(Math.log(y), Math.log(ticks[0]), Math.log(ticks.at(-1)))};
        plot.replaceChildren(svg('svg', {width, height: bottom + 24}, drawAxes(chart, xs, ticks, scale),
                                 series.map(each => drawCurve(each, scale, describe))));
    });
    return html('figure', {}, html('h3', {}, chart.title), legend(series), plot, readout);
}
