'use strict';
// Text and page elements. Strings only ever become text nodes, so no name is read as markup.

const sum = values => values.reduce((total, value) => total + value, 0);
const greatest = values => values.reduce((most, value) => Math.max(most, value), -Infinity);
const unique = values => [...new Set(values)];
const ratio = (part, whole) => (whole ? part / whole : 0);

function si(value, unit = '') {
    const prefixes = ['p', 'n', 'µ', 'm', '', 'k', 'M', 'G', 'T', 'P'];
    let prefix = 4;
    for (; Math.abs(value) >= 999.5 && prefix < prefixes.length - 1; ++prefix) value /= 1000;
    for (; ['s', 'W', 'J'].includes(unit) && value && Math.abs(value) < 0.9995 && prefix > 0; --prefix) value *= 1000;
    return `${Number(value.toPrecision(3))} ${prefixes[prefix]}${unit}`.trim();
}
const time = ps => si(ps / 1e12, 's');
const byteRate = value => si(value, 'B/s');
const percent = share => `${(100 * share).toFixed(share && Math.abs(share) < 0.0995 ? 1 : 0)}%`;
const signedPercent = share => `${share > 0 ? '+' : ''}${(100 * share).toFixed(1)}%`;
const whole = value => value.toLocaleString('en');

/** The format of a figure or counter, from the unit that its name ends in. */
function formatOf(name) {
    if (name.endsWith('_ps')) return time;
    if (name.endsWith('_ms')) return value => time(value * 1e9);
    if (name.endsWith('_hz')) return value => si(value, 'Hz');
    if (name.endsWith('watts')) return value => si(value, 'W');
    if (name.endsWith('joules')) return value => si(value, 'J');
    if (name.endsWith('_pj')) return value => si(value / 1e12, 'J');
    if (name.endsWith('.load')) return percent;
    if (name.endsWith('bytes_per_second')) return byteRate;
    return value => si(value);
}

/** Labels for the keys that do not read well as words. */
const keyLabels = new Map([
    ['refresh_hz', 'refresh rate'],
    ['most_refresh_hz', 'refresh rate that the longest list allows'],
    ['area_clbs', 'CLBs of evaluator logic'],
    ['area_xc4010s', 'XC4010 FPGAs that it fills'],
    ['avg', 'AVG'],
    ['dvg', 'DVG'],
    ['fillrect', 'FillRect'],
    ['tiny3d', 'Tiny3D'],
    ['zchip', 'Z-buffer chip'],
]);
/** "depth_memory.depth.latency" gives "depth memory: depth latency". */
const formatKey = key =>
    keyLabels.get(key.split('.').at(-1)) ?? key.replace('.', ': ').replaceAll(/[._]/g, ' ');
const capitalize = text => text.charAt(0).toUpperCase() + text.slice(1);

function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.flat(Infinity).filter(child => child));
    return made;
}

const note = text => text && element('p', {className: 'note'}, text);
const controls = (...children) => element('div', {className: 'controls'}, children);
const tile = (value, label) =>
    element('div', {className: 'tile'}, element('b', {}, value), element('span', {}, label));

const cardOf =
    className =>
    (title, explanation, ...content) =>
        element('div', {className}, element('h3', {}, title), note(explanation), content);
const card = cardOf('card');
const wideCard = cardOf('card wide');
const narrowCard = cardOf('card narrow');
const foldedCard = (title, content) =>
    element('details', {className: 'card wide'}, element('summary', {}, title), content);

/** Shell text with a button that copies it. */
function createCommandLine(text) {
    const command = element('code', {}, text);
    const button = element('button', {type: 'button'}, 'Copy');
    button.onclick = async () => {
        getSelection().selectAllChildren(command);
        try {
            await navigator.clipboard.writeText(text);
            button.textContent = 'Copied';
        } catch {
            button.textContent = 'Press Ctrl+C'; // a page served over plain HTTP has no clipboard access
        }
    };
    return element('div', {className: 'command'}, button, command);
}

/** Nothing if there is no card to show. */
function section(title, ...cards) {
    const grid = element('div', {className: 'cards'}, cards);
    return grid.childElementCount > 0 && element('section', {}, element('h2', {}, title), grid);
}

function resourceLabel(resource) {
    const swatch = element('i');
    swatch.style.background = resourceColor(resource);
    return element('span', {className: 'resource'}, swatch, resource);
}

/** A labelled list whose `choice()` is the chosen option. */
function chooser(label, options, chosen, onchange) {
    const list = element(
        'select',
        {onchange},
        options.map(option => element('option', {}, option)),
    );
    list.selectedIndex = Math.max(0, options.indexOf(chosen));
    return Object.assign(element('label', {}, `${label} `, list), {
        choice: () => options[list.selectedIndex],
    });
}

/**
 * A column is {title, value(row), show(value, row)}. A click on a title sorts; long tables grow on request.
 * `getCommand(row)` gives shell text for a line below the row. The table's `refresh()` reads the rows again.
 */
function table(columns, rows, getCommand) {
    const body = element('tbody');
    const className = column => (rows.some(row => typeof column.value(row) === 'number') ? 'number' : '');
    const classNames = columns.map(className);
    let order = [...rows];
    let shown = 200;
    let sortedBy = null;
    const more = element(
        'button',
        {
            onclick: () => {
                shown *= 4;
                fill();
            },
        },
        `Show more of the ${whole(rows.length)} rows`,
    );

    function cell(column, i, row) {
        const value = column.value(row) ?? null;
        return element(
            'td',
            {className: classNames[i]},
            value !== null && (column.show ?? String)(value, row),
        );
    }
    function fill() {
        body.replaceChildren(
            ...order.slice(0, shown).flatMap(row => {
                const cells = columns.map((column, i) => cell(column, i, row));
                if (!getCommand) return element('tr', {}, cells);
                const command = element('td', {colSpan: columns.length}, createCommandLine(getCommand(row)));
                return [element('tr', {className: 'continued'}, cells), element('tr', {}, command)];
            }),
        );
        more.hidden = shown >= rows.length;
    }
    function sort(column) {
        const collator = new Intl.Collator('en', {numeric: true});
        const compare = (a, b) => (typeof a === 'number' ? a - b : collator.compare(a, b));
        order =
            column === sortedBy
                ? order.reverse()
                : order.sort((a, b) => compare(column.value(a), column.value(b)));
        sortedBy = column;
        fill();
    }
    const titles = columns.map((column, i) =>
        element('th', {className: classNames[i], onclick: () => sort(column)}, column.title),
    );
    fill();
    return element(
        'div',
        {className: 'scroll', refresh: fill},
        element('table', {}, element('thead', {}, element('tr', {}, titles)), body),
        more,
    );
}

/** A column that shows one member of each row. */
const column = (title, member, show) => ({title, value: row => row[member], show});
