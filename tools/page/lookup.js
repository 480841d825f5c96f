// One rank's figures, code, peers and causes, or one host's ranks, on demand.

const smallTable = (title, columns, rows, shown = 8) =>
    rows.length > 0 && new TableView({title, columns, rows, shown}, true, 'h3').element;

// From a rank of a job that has not finished to the rank that it waits for, and on.
function chainFrom(article, first) {
    const ends = new Map(article.rows('ends').map(end => [end.rank, end]));
    const seen = new Set();
    const links = [];
    let rank = first;
    for (; ends.has(rank) && !seen.has(rank) && links.length < 8; rank = ends.get(rank).peer) {
        const {in_call: call, in_call_s: seconds, ended, where, awaits} = ends.get(rank);
        seen.add(rank);
        links.push(html('li', {}, 'Rank ', lookupLink('rank', rank), call ? ` is in ${call}` : ' is outside MPI',
                        seconds !== null && ` for ${readable(seconds, 'seconds')}`, where && `: ${where}`,
                        awaits && `. It waits for ${awaits}`, ended && `. It was ended by ${ended}`, '.'));
    }
    if (links.length > 0 && rank !== null) {
        links.push(html('li', {}, seen.has(rank) ? 'That closes the cycle at rank ' : 'And on, to rank ', lookupLink('rank', rank), '.'));
    }
    return links.length > 0 && html('ol', {class: 'chain'}, links);
}

views.chain = (section, article) => {
    const chain = chainFrom(article, article.rows('run')[0].rank);
    if (chain) {
        section.append(html('h2', {}, 'At the end'), chain);
    }
};

function activitiesOf(article, rank) {
    const namesIn = table => new Map(article.rows(table).map(({id, text}) => [id, text]));
    const [sites, regions] = [namesIn('site_names'), namesIn('region_names')];
    const rows = article.rows('rank_states').filter(row => row.rank === rank).map(({state, site, before, cause, region, time_s}) => ({
        time_s, state: STATE_NAMES[state] ?? null, late_rank: cause, region: regions.get(region) ?? null,
        where: state === 0 ? `between ${sites.get(before) ?? 'the start'} and ${sites.get(site) ?? 'the end'}` : sites.get(site) ?? null,
    }));
    return smallTable('What it did most, by the snapshots', [column('state', 'state'), column('time_s', 'time', 'seconds'),
        column('late_rank', 'caused by rank', 'count'), column('where', 'where'), column('region', 'region')], rows);
}

function functionsOf(article, rank) {
    const names = article.rows('function_names');
    const rows = article.rows('rank_functions').filter(row => row.rank === rank).map(row => ({...names[row.function], time_s: row.time_s}));
    return smallTable('Its longest functions', [column('state', 'state'), column('time_s', 'time', 'seconds'), column('function', 'function')], rows);
}

function peersOf(article, rank, byRank) {
    const layout = article.rows('layout')[0];
    return [['Waited directly for', 'waits', 'from', 'to'], ['Kept waiting directly', 'waits', 'to', 'from'],
            ['Sent to', 'sends', 'from', 'to'], ['Received from', 'sends', 'to', 'from']].map(([title, name, own, other]) => {
        const kept = layout[name + '_kept'];
        const rows = article.rows(name).filter(pair => pair[own] === rank).sort((a, b) => b.amount - a.amount).slice(0, kept ?? Infinity)
            .map(pair => ({rank: pair[other], host: byRank.get(pair[other])?.host ?? null, amount: pair.amount}));
        const amount = name === 'waits' ? column('amount', 'time', 'seconds') : column('amount', 'bytes', 'bytes');
        return smallTable(rows.length === kept ? `${title}: the ${kept} largest` : title,
                          [column('rank', 'rank', 'count'), column('host', 'host'), amount], rows);
    });
}

function describeRank(article, row, byRank) {
    const {rank, host} = row;
    const blame = article.rows('blame').filter(each => each.rank === rank);
    return [
        smallTable(`Rank ${rank}${host ? ', on ' + host : ''}`, article.tables.get('ranks').columns, [row]),
        chainFrom(article, rank),
        blame.length > 0 && smallTable('Where it kept the others waiting', article.tables.get('blame').columns.slice(1), blame),
        activitiesOf(article, rank),
        functionsOf(article, rank),
        html('div', {class: 'figures'}, peersOf(article, rank, byRank)),
    ];
}

// Also gives the table of ranks their shares, and marks the finding's rank in it.
views.lookup = (section, article) => {
    const ranks = article.rows('ranks');
    const byRank = new Map(ranks.map(row => [row.rank, row]));
    const named = article.rows('run')[0].rank;
    for (const history of article.rows('histories')) {
        SHARE_KEYS.forEach(key => byRank.get(history.rank)[key] = history[key]);
        byRank.get(history.rank).isNamed = history.rank === named;
    }
    const panel = html('div', {class: 'panel', 'aria-live': 'polite'});
    const input = html('input', {type: 'search', id: article.newId(), size: 14, autocomplete: 'off', input: () => lookUp(input.value)});
    const show = (...children) => {
        panel.replaceChildren(...children.filter(Boolean));
        refit();
    };
    const lookUp = (typed, isHost = false) => {
        const number = Number(typed.replace(/^\s*rank|[\s,]/gi, '') || NaN);
        const onHost = ranks.filter(row => row.host?.toLowerCase() === typed.trim().toLowerCase()).sort((a, b) => a.rank - b.rank);
        if (byRank.has(number) && !isHost) {
            article.select(number);
        } else if (onHost.length > 0) {
            show(smallTable('The ranks on ' + onHost[0].host, article.tables.get('ranks').columns, onHost, 128));
        } else if (typed.trim() !== '') {
            show(html('h3', {}, `There are no figures of a rank or a host "${typed.trim()}".`));
        }
    };
    article.onSelect.push(rank => {
        input.value = document.activeElement === input ? input.value : rank;
        show(...describeRank(article, byRank.get(rank), byRank));
    });
    // Returns whether the address is that of a rank or a host, as in #rank=3000.
    article.follow = address => {
        const wanted = new URLSearchParams(address.slice(1));
        const typed = wanted.get('rank') ?? wanted.get('host');
        if (typed !== null) {
            lookUp(input.value = typed, wanted.has('host'));
            heading.focus({preventScroll: true});
            section.scrollIntoView();
        }
        return typed !== null;
    };
    article.first = byRank.has(named) ? named : ranks[0]?.rank;
    const heading = html('h2', {tabindex: -1}, 'Look up a rank');
    section.append(heading, html('div', {class: 'controls'}, html('label', {for: input.id}, 'Rank or host'), input), panel);
};
