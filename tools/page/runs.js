// The charts of a comparison of profiles.

// A bar for each run, as long as its mean rank's time.
function timeBars(runs, nameOf) {
    const isDivided = runs.every(run => run.wait_s !== null);
    const names = isDivided ? STATE_NAMES.slice(0, 4) : ['outside MPI', 'in MPI'];
    const keys = isDivided ? ['outside_s', 'communicating_s', 'wait_s', 'undecided_s'] : ['outside_s', 'mpi_s'];
    const longest = greatest(runs.map(run => run.run_s));
    const bar = run => shareBar(Object.fromEntries(keys.map((key, state) => [SHARE_KEYS[state], run[key] / longest])));
    return html('figure', {}, html('h3', {}, 'Where the time went'),
        html('p', {class: 'keys'}, names.map((name, state) => html('span', {}, html('i', {class: 'key state' + state}), name))),
        html('div', {class: 'bars'}, runs.flatMap(run =>
            [html('span', {}, nameOf(run)), bar(run), html('span', {}, readable(run.run_s, 'seconds'))])));
}

views.times = (section, article) => section.append(timeBars(article.rows('runs'), run => run.run ?? ''));

views.scaling = (section, article) => {
    const runs = article.rows('runs');
    const series = [['measured', 'speedup'], ['ideal', 'ideal_speedup']].map(
        ([name, key], style) => ({name, style, points: runs.map(run => ({x: run.ranks, y: run[key]}))}));
    section.append(html('div', {class: 'figures pair'},
        curveChart({title: 'Speed-up, by the number of ranks', series, xUnit: 'count', xName: ' ranks', yUnit: 'ratio'}),
        timeBars(runs, run => ranksText(run.ranks))));
};
