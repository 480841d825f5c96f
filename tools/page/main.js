// Reads each article's data, and puts tables and charts in their places.

let idCount = 0;

class Article {
    constructor(element) {
        Object.assign(this, {element, tables: new Map(), styles: new Map(), onSelect: [], follow: null});
        const places = [...element.querySelectorAll('script')].map(script => {
            const table = JSON.parse(script.textContent);
            const keys = table.columns.map(({key}) => key);
            table.rows = table.rows.map(cells => {
                const row = {};
                keys.forEach((key, index) => row[key] = cells[index]);
                return row;
            });
            this.tables.set(table.name, table);
            return {script, table};
        });
        // Views come first, because some of them add to the tables' rows.
        for (const section of element.querySelectorAll('[data-view]')) {
            views[section.dataset.view](section, this);
        }
        for (const {script, table} of places.filter(place => !place.table.isHidden)) {
            script.after(new TableView(table, this.follow !== null).element);
        }
        element.querySelector('nav')?.append(...[...element.querySelectorAll('h2')].map(
            heading => html('a', {href: '#' + (heading.id = this.newId())}, heading.textContent.split(',')[0])));
        element.addEventListener('click', event => {
            const address = event.target.closest('a')?.getAttribute('href');
            if (address && this.follow?.(address)) {
                event.preventDefault();
                history.pushState(null, '', address);
            }
        });
        if (this.first !== undefined) {
            this.select(this.first);
        }
    }

    rows(name) {
        return this.tables.get(name)?.rows ?? [];
    }

    newId() {
        return 'part' + ++idCount;
    }

    select(rank) {
        this.onSelect.forEach(listener => listener(rank));
    }
}

views.contents = section => section.append(html('nav', {'aria-label': 'Contents'}));

const articles = [...document.querySelectorAll('article')].map(element => new Article(element));
const followAddress = () => articles.find(article => article.follow !== null)?.follow(location.hash);

function setPrinting(isPrinting) {
    document.body.classList.toggle('printing', isPrinting);
    refit();
}

refit();
followAddress();
new ResizeObserver(() => requestAnimationFrame(refit)).observe(document.querySelector('main'));
addEventListener('hashchange', followAddress);
addEventListener('beforeprint', () => setPrinting(true));
addEventListener('afterprint', () => setPrinting(false));
