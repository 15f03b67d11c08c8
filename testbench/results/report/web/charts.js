'use strict';
// Colours, and the chart shapes that the pages share.

const palette = [
    '#1f6fb2',
    '#e08a1e',
    '#2a9d6f',
    '#c8453c',
    '#8661b5',
    '#3bb3c9',
    '#c765a6',
    '#8a6b4a',
    '#9aa82c',
    '#66727f',
];
const resources = [
    'geometry',
    'raster',
    'color_memory',
    'depth_memory',
    'shared_memory',
    'command',
    'texture_memory',
    'bus',
    'host',
    'display',
];
const states = [
    ['busy', '#1f6fb2'],
    ['starved', '#d5dbe3'],
    ['blocked', '#e08a1e'],
    ['memory', '#c8453c'],
];
const seriesColor = index => palette[index % palette.length];

function resourceColor(resource) {
    if (!resources.includes(resource)) resources.push(resource);
    return seriesColor(resources.indexOf(resource));
}

Object.assign(Chart.defaults, {
    animation: false,
    maintainAspectRatio: false,
    color: '#44505e',
    borderColor: '#e8ecf1',
});
Chart.defaults.font.family = 'system-ui, sans-serif';
Chart.defaults.plugins.legend.position = 'bottom';
Chart.defaults.plugins.legend.labels.boxWidth = 12;

/** Charts need their place on the page, so those that are made before it is laid out wait here. */
const pendingCharts = [];

/** A box whose `show(config)` replaces its chart. */
function chart(height, config) {
    const canvas = element('canvas');
    const box = element('div', {className: 'chart'}, canvas);
    box.style.height = `${height}px`;
    box.show = next => {
        if (!box.isConnected) return pendingCharts.push(() => box.show(next));
        Chart.getChart(canvas)?.destroy();
        return new Chart(canvas, next);
    };
    if (config) box.show(config);
    return box;
}

const axisTitle = text => ({display: Boolean(text), text});
const axis = (title, format, more = {}) => ({
    type: 'linear',
    beginAtZero: true,
    title: axisTitle(title),
    ticks: {callback: value => format(value), maxRotation: 0, autoSkipPadding: 12},
    ...more,
});
const categoryAxis = (title, more = {}) => ({
    type: 'category',
    title: axisTitle(title),
    grid: {display: false},
    ticks: {maxRotation: 0, autoSkipPadding: 16},
    ...more,
});

function logAxis(title, format, more = {}) {
    const isRound = value => [1, 2, 5].includes(Number(value.toExponential(3).split('e')[0]));
    const callback = value => (isRound(value) ? format(value) : null);
    return {type: 'logarithmic', title: axisTitle(title), ticks: {callback, maxRotation: 0, autoSkipPadding: 8}, ...more};
}

const tooltip = (label, more = {}) => ({callbacks: {label, ...more}});
const bars = (label, data, color) => ({label, data, backgroundColor: color, maxBarThickness: 48});
const line = (label, data, color, more = {}) => ({
    type: 'line',
    label,
    data,
    borderColor: color,
    backgroundColor: color,
    borderWidth: 2,
    pointRadius: 0,
    ...more,
});
const guideLine = (label, data) => line(label, data, '#1d2733', {borderWidth: 1, borderDash: [5, 4]});
const createInvalidDataset = data =>
    line('invalid', data, '#b3261e', {showLine: false, clip: false, pointStyle: 'crossRot', pointRadius: 6});

/** Writes `texts` at the right of the bars of a horizontal chart. */
const barTexts = texts => ({
    id: 'barTexts',
    afterDatasetsDraw(shown) {
        Object.assign(shown.ctx, {
            fillStyle: '#1d2733',
            textAlign: 'left',
            textBaseline: 'middle',
            font: '12px system-ui, sans-serif',
        });
        shown
            .getDatasetMeta(0)
            .data.forEach((bar, i) => shown.ctx.fillText(texts[i], Math.max(bar.x, bar.base) + 6, bar.y));
    },
});

/**
 * Horizontal bars, a row for each label. With `texts`, each bar has its value beside it. Unless they are
 * stacked, bars that pass `max` extend the axis.
 */
function rowChart(labels, datasets, format, {stacked = false, max, texts} = {}) {
    const rowHeight = stacked || datasets.length === 1 ? 28 : 16 * datasets.length + 8;
    return chart(labels.length * rowHeight + (datasets.length > 1 ? 72 : 44), {
        type: 'bar',
        data: {labels, datasets},
        plugins: texts ? [barTexts(texts)] : [],
        options: {
            indexAxis: 'y',
            layout: {padding: {right: texts ? 12 + 7 * greatest(texts.map(text => text.length)) : 0}},
            scales: {
                x: axis('', format, stacked ? {stacked, max} : {suggestedMax: max}),
                y: categoryAxis('', {stacked, ticks: {autoSkip: false}}),
            },
            plugins: {
                legend: {display: datasets.length > 1},
                tooltip: tooltip(item =>
                    texts ? texts[item.dataIndex] : `${item.dataset.label}: ${format(item.raw)}`,
                ),
            },
        },
    });
}

/** `counts` as shares of their sum, in bins that begin at `labels`. */
function histogram(labels, counts, xTitle, yTitle) {
    const total = sum(counts);
    return chart(170, {
        type: 'bar',
        data: {
            labels,
            datasets: [
                {
                    ...bars(
                        yTitle,
                        counts.map(count => count / total),
                        palette[0],
                    ),
                    categoryPercentage: 1,
                },
            ],
        },
        options: {
            scales: {x: categoryAxis(xTitle), y: axis(yTitle, percent)},
            plugins: {legend: {display: false}, tooltip: tooltip(item => percent(item.raw))},
        },
    });
}

function stageChart(stages) {
    const datasets = states.map(([state, color], i) =>
        bars(
            state,
            stages.map(stage => stage.shares[i]),
            color,
        ),
    );
    return rowChart(
        stages.map(stage => formatKey(stage.name)),
        datasets,
        percent,
        {stacked: true, max: 1},
    );
}

function loadChart(loads) {
    const shares = loads.map(load => load.share);
    const dataset = bars(
        'load',
        shares,
        loads.map(load => resourceColor(load.resource)),
    );
    return rowChart(
        loads.map(load => formatKey(load.resource)),
        [dataset],
        percent,
        {max: 1, texts: shares.map(percent)},
    );
}
