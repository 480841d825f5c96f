// The charts of bench, tune and compare: one for each collective.

const ranksText = ranks => `${ranks} rank${ranks === 1 ? '' : 's'}`;

// A name keeps its style in all charts of an article.
function seriesOf(article, rows, nameOf, pointOf) {
    return [...groupBy(rows, nameOf)].map(([name, own]) => {
        if (!article.styles.has(name)) {
            article.styles.set(name, article.styles.size);
        }
        return {name, style: article.styles.get(name), points: own.map(pointOf).filter(Boolean)};
    });
}

// `chartsOf` gives the charts of one collective's rows; some may be null.
function addCharts(section, rows, title, caption, chartsOf) {
    const groups = [...groupBy(rows, row => row.collective)].map(([collective, own]) =>
        chartsOf(collective, own).map(chart => chart && curveChart({xUnit: 'bytes', ...chart})).filter(Boolean));
    const arePairs = groups.some(charts => charts.length > 1);
    section.append(html('h2', {}, title), note(caption), hint('Click a chart, or use the arrow keys in it, to read its points.'),
                   ...(arePairs ? groups : [groups.flat()]).map(charts => html('div', {class: arePairs ? 'figures pair' : 'figures'}, charts)));
}

views.curves = (section, article) => {
    const nameOf = row => `${row.file}, ${ranksText(row.ranks)}`;
    const caption = 'Medians, with their 95% intervals as bands and bars. A hollow point is marked in the table.';
    addCharts(section, article.rows('results'), 'By message size', caption, (collective, rows) => {
        const isRate = rows.some(row => row.megabytes_per_s > 0);
        const curves = seriesOf(article, rows, nameOf, row => ({x: row.bytes, isHollow: Boolean(row.marks),
            ...(isRate ? {y: row.megabytes_per_s, low: row.megabytes_low_per_s, high: row.megabytes_high_per_s}
                       : {y: row.median_s, low: row.ci_low_s, high: row.ci_high_s})}));
        const base = rows[0].file;
        const baseTimes = new Map(rows.filter(row => row.file === base).map(row => [`${row.ranks} ${row.bytes}`, row.median_s]));
        const ratios = seriesOf(article, rows.filter(row => row.file !== base), nameOf,
                                row => ({x: row.bytes, y: row.median_s / (baseTimes.get(`${row.ranks} ${row.bytes}`) || NaN)}));
        return [{title: collective, series: curves, yUnit: isRate ? 'bandwidth' : 'seconds'},
                {title: `${collective}: time over that of ${base}`, series: ratios, yUnit: 'ratio', reference: 1}];
    });
};

// Two times for each row, beside their ratio.
function timesAndRatio(article, collective, rows, sides, ratioName) {
    const seriesFor = (name, pointOf) => seriesOf(article, rows, row => `${name}, ${ranksText(row.ranks)}`, pointOf);
    return [
        {title: collective, yUnit: 'seconds', series: sides.flatMap(([name, key]) => seriesFor(name, row => ({x: row.bytes, y: row[key]})))},
        {title: `${collective}: ${ratioName}`, yUnit: 'ratio', reference: 1,
         series: seriesFor(sides[1][0], row => ({x: row.bytes, y: row.ratio, low: row.ratio_low, high: row.ratio_high}))},
    ];
}

views.tuning = (section, article) => addCharts(
    section, article.rows('results'), 'By message size', 'Where there is no tuned point, the default stays.',
    (collective, rows) => timesAndRatio(article, collective, rows, [['default', 'default_s'], ['tuned', 'tuned_s']], 'tuned over default'));

views.comparison = (section, article) => addCharts(
    section, article.rows('results'), 'By message size', 'A ratio below 1 means that B is faster. The bands are its intervals.',
    (collective, rows) => timesAndRatio(article, collective, rows, [['A', 'a_s'], ['B', 'b_s']], 'B over A'));
