'use strict';
/* global axis, chart, chooser, column, controls, designLabel, element, figureOf, formatOf, line, palette, table,
   tooltip, unique, wideCard */
/* exported createFrontCard */

/** The designs that no other is at least as good as on every axis and better on one. Lower scores are better. */
function findNonDominated(marks) {
    const dominates = (a, b) => a.scores.every((score, i) => score <= b.scores[i]);
    const compare = (a, b) => a.scores.map((score, i) => score - b.scores[i]).find(gap => gap !== 0) ?? 0;
    const front = [];
    for (const mark of marks.toSorted(compare)) {
        if (!front.some(kept => dominates(kept, mark))) front.push(mark);
    }
    return front;
}

/** A chart plug-in that writes each design's settings beside its dot. */
const createDotLabels = sweep => ({
    id: 'dotLabels',
    afterDatasetsDraw(shown) {
        Object.assign(shown.ctx, {fillStyle: '#1d2733', textBaseline: 'middle', font: '12px system-ui, sans-serif'});
        shown.data.datasets.forEach((dataset, i) => {
            shown.getDatasetMeta(i).data.forEach((dot, j) => {
                const text = designLabel(sweep, dataset.data[j].design).replaceAll(/\S*=/g, '');
                const side = dot.x > shown.width / 2 ? -1 : 1;
                shown.ctx.textAlign = side < 0 ? 'right' : 'left';
                shown.ctx.fillText(text, dot.x + side * (dot.options.radius + 4), dot.y);
            });
        });
    },
});

/** The objective against any one or two costs. The second cost is the area of a design's dot. */
function createFrontCard(sweep) {
    const names = sweep.cost_axes;
    const designs = sweep.designs.filter(design => design.valid);
    if (names.length < 2 || designs.length < 2) return null;
    const maxLabelCount = 12;
    const none = '(none)';
    const box = chart(400);
    const list = element('div');
    const across = chooser('Across', names, sweep.pareto_axes[0], draw);
    const size = chooser('Dot area', [none, ...names], sweep.pareto_axes[1], draw);

    function getWorstScore(design, name) {
        const sign = sweep.higher_is_better.includes(name) ? -1 : 1;
        return Math.max(...design.points.map(index => sign * (figureOf(sweep, sweep.points[index], name) ?? NaN)));
    }

    function draw() {
        const axes = [across.choice(), sweep.objective, size.choice()].filter(name => name !== none);
        const marks = designs
            .map(design => ({design, scores: axes.map(name => getWorstScore(design, name))}))
            .filter(({scores}) => scores.every(Number.isFinite))
            .map(mark => ({...mark, x: Math.abs(mark.scores[0]), y: Math.abs(mark.scores[1])}));
        const getSize = mark => Math.abs(mark.scores[2] ?? 0);
        const maxSize = marks.reduce((maximum, mark) => Math.max(maximum, getSize(mark)), 0);
        const getRadius = mark => (maxSize > 0 ? Math.max(2, 14 * Math.sqrt(getSize(mark) / maxSize)) : 5);
        const front = findNonDominated(marks);
        const frontSet = new Set(front);
        const createDots = (label, data, color) =>
            line(label, data, color, {
                showLine: false,
                clip: false,
                backgroundColor: `${color}99`,
                pointRadius: data.map(getRadius),
                pointHoverRadius: data.map(getRadius),
            });
        const formatScore = (mark, i) => formatOf(axes[i])(Math.abs(mark.scores[i]));
        const describe = ({raw}) => [
            designLabel(sweep, raw.design),
            ...axes.map((name, i) => `${name} ${formatScore(raw, i)}`),
        ];
        box.show({
            type: 'scatter',
            plugins: marks.length <= maxLabelCount ? [createDotLabels(sweep)] : [],
            data: {
                datasets: [
                    createDots(`Pareto front of ${unique(axes).join(', ')}`, front, palette[1]),
                    createDots(
                        'dominated',
                        marks.filter(mark => !frontSet.has(mark)),
                        palette[9],
                    ),
                ].filter(dataset => dataset.data.length > 0),
            },
            options: {
                layout: {padding: 16},
                scales: {x: axis(axes[0], formatOf(axes[0])), y: axis(axes[1], formatOf(axes[1]))},
                plugins: {tooltip: tooltip(describe)},
            },
        });
        const columns = [
            column('On the front', 'design', design => designLabel(sweep, design)),
            ...axes.map((name, i) => ({title: name, value: mark => Math.abs(mark.scores[i]), show: formatOf(name)})),
        ];
        list.replaceChildren(table(columns, front));
    }
    draw();
    sweep.costListeners.push(draw);
    return wideCard('Pareto front of several costs', '', controls(across, size), box, list);
}
