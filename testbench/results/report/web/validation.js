'use strict';
/* global axis, bars, card, chart, column, element, guideLine, line, logAxis, note, palette,
   resourceLabel, rowChart, section, signedPercent, table, tooltip, unique, wideCard */
/* exported createValidationPage */

const formatMeasurement = value => value.toLocaleString('en', {maximumSignificantDigits: 5});
const isComparable = row => row.error !== null;

/** Modelled against measured. Cases that the model matches lie on the dashed line. */
function createParityChart(cases) {
    const values = cases.flatMap(row => [row.measured, row.modelled]);
    const [minimum, maximum] = [Math.min(...values), Math.max(...values)];
    const isLogarithmic = minimum > 0 && maximum > 20 * minimum;
    const createAxis = title =>
        isLogarithmic ? logAxis(title, formatMeasurement) : axis(title, formatMeasurement);
    const units = unique(cases.map(row => row.unit));
    const datasets = units.map((unit, i) =>
        line(
            unit,
            cases.filter(row => row.unit === unit).map(row => ({x: row.measured, y: row.modelled, row})),
            palette[i % palette.length],
            {showLine: false, pointRadius: 4, clip: false},
        ),
    );
    const diagonal = [minimum, maximum].map(value => ({x: value, y: value}));
    const describePoint = ({raw: {row}}) => (row ? `${row.name}: ${signedPercent(row.error)}` : '');
    return chart(380, {
        type: 'scatter',
        data: {datasets: [...datasets, guideLine('modelled = measured', diagonal)]},
        options: {
            scales: {x: createAxis('measured'), y: createAxis('modelled')},
            plugins: {tooltip: tooltip(describePoint)},
        },
    });
}

function createErrorChart(cases, members) {
    const datasets = members.map(([title, member], i) =>
        bars(
            title,
            cases.map(row => row[member]),
            palette[i],
        ),
    );
    return rowChart(
        cases.map(row => row.name),
        datasets,
        signedPercent,
        {max: 0.01},
    );
}

function createTableSection(name, cases) {
    const maxBarCount = 12;
    const compared = cases.filter(isComparable);
    const worst = compared
        .filter(row => !row.bound)
        .toSorted((a, b) => Math.abs(b.error) - Math.abs(a.error))
        .slice(0, maxBarCount);
    const errorMembers = [['Error', 'error']];
    if (cases.some(row => row.cross_validated_error !== null))
        errorMembers.push(['Cross-validated', 'cross_validated_error']);
    const showStatus = text => element('span', {className: text === 'FAILED' ? 'warning' : ''}, text);
    const textColumns = [column('Source', 'source'), column('Note', 'note')];
    const columns = [
        column('Case', 'name'),
        column('Machine', 'machine'),
        column('Measured', 'measured', (value, row) => row.bound + formatMeasurement(value)),
        column('Modelled', 'modelled', formatMeasurement),
        column('Unit', 'unit'),
        ...errorMembers.map(([title, member]) => column(title, member, signedPercent)),
        column('Result', 'status', showStatus),
        column('Limit', 'bottleneck', text => text && resourceLabel(text)),
        ...textColumns.filter(each => cases.some(each.value)),
    ];
    return section(
        name,
        compared.length > 0 && card('Modelled against measured', '', createParityChart(compared)),
        worst.length > 0 &&
            card('Largest errors', '(modelled - measured) / measured', createErrorChart(worst, errorMembers)),
        wideCard(
            'Cases',
            '',
            table(columns, cases, row => row.command),
        ),
    );
}

function createValidationPage(data) {
    const [titles = [], ...parameters] = data.parameters;
    const parameterColumns = titles.map((title, i) => column(title.replace('_', ' '), i));
    return {
        invalidText: 'Some cases did not run under their stated conditions.',
        headline: [element('p', {className: 'verdict'}, data.verdict), data.summary.map(note)],
        tiles: [],
        sections: [
            parameters.length > 0 &&
                section('Fitted parameters', wideCard('Values', '', table(parameterColumns, parameters))),
            ...Array.from(Map.groupBy(data.cases, row => row.table), ([name, cases]) =>
                createTableSection(name, cases),
            ),
        ],
    };
}
