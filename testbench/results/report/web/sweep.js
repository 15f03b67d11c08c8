'use strict';

const valueOf = (sweep, point, key) => sweep.keys[key].values[point.values[key]];
const pointLabels = (sweep, point) => sweep.keys.map((key, i) => `${key.name}=${valueOf(sweep, point, i)}`);
const isNumeric = key => key.values.every(value => value !== '' && Number.isFinite(Number(value)));

const figureOf = (sweep, point, name) => point.figures?.[sweep.figures.indexOf(name)];
const varies = (sweep, name) =>
    unique(sweep.points.filter(point => !point.error).map(point => figureOf(sweep, point, name))).length > 1;
const getLimits = points => unique(points.filter(point => point.valid).map(point => point.limit));
/** The leading columns that belong to one block, such as its area or its errors. */
const ownColumns = sweep => sweep.leading.filter(name => name.includes('.'));

function createCategoryAxis(key) {
    const maxLength = 28;
    const labels = isNumeric(key) ? key.values.toSorted((a, b) => a - b) : key.values;
    const shorten = label => (label.length > maxLength ? `…${label.slice(1 - maxLength)}` : label);
    const ticks = {callback: index => shorten(labels[index]), maxRotation: 45};
    return categoryAxis(key.name, {labels, offset: true, ticks});
}

/** Linear or logarithmic where that keeps the values' labels apart; otherwise the values are spaced evenly. */
function keyAxis(key) {
    if (!isNumeric(key)) return createCategoryAxis(key);
    const values = key.values.map(Number).sort((a, b) => a - b);
    const isSpreadOut = positions => {
        const minGap = (positions.at(-1) - positions[0]) * Math.min(0.15, 0.95 / (positions.length - 1));
        return positions.slice(1).every((position, i) => position - positions[i] >= minGap);
    };
    const isLinear = isSpreadOut(values);
    if (!isLinear && !(values[0] > 0 && isSpreadOut(values.map(Math.log)))) return createCategoryAxis(key);
    const format = value => value.toLocaleString('en', {maximumSignificantDigits: 10});
    return {
        type: isLinear ? 'linear' : 'logarithmic',
        title: axisTitle(key.name),
        min: values[0],
        max: values.at(-1),
        ticks: {callback: format, maxRotation: 0, autoSkipPadding: 12},
        afterBuildTicks: built => {
            built.ticks = values.map(value => ({value}));
        },
    };
}

const describeOutcome = point => (point.valid ? `limited by ${point.limit}` : `invalid (${point.diagnostics})`);

/** One figure against a key, with a line for each value of a second key. A dot's colour is the point's limit. */
function curveConfig(sweep, points, name, across, by) {
    const [index, format, xAxis] = [sweep.figures.indexOf(name), formatOf(name), keyAxis(sweep.keys[across])];
    const marks = points
        .filter(point => point.figures[index] !== null)
        .map(point => ({
            x: (xAxis.type === 'category' ? String : Number)(valueOf(sweep, point, across)),
            y: point.figures[index],
            point,
        }));
    if (isNumeric(sweep.keys[across])) marks.sort((a, b) => a.x - b.x);
    const groups = by < 0 ? [name] : sweep.keys[by].values;
    const datasets = groups
        .map((label, group) => {
            const data = marks.filter(({point}) => point.valid && (by < 0 || point.values[by] === group));
            const colors = data.map(mark => resourceColor(mark.point.limit));
            const shade = 150 - (130 * (group + 1)) / groups.length;
            return line(
                by < 0 ? label : `${sweep.keys[by].name}=${label}`,
                data,
                `rgb(${shade}, ${shade + 10}, ${shade + 25})`,
                {
                    showLine: unique(data.map(mark => mark.x)).length === data.length,
                    borderWidth: 1.5,
                    clip: false,
                    borderDash: [[], [7, 3], [2, 3], [9, 3, 2, 3]][(groups.length - 1 - group) % 4],
                    pointRadius: points.length > 300 ? 2 : 5,
                    pointBackgroundColor: colors,
                    pointBorderWidth: 0,
                },
            );
        })
        .concat(createInvalidDataset(marks.filter(mark => !mark.point.valid)))
        .filter(dataset => dataset.data.length > 0);
    const heights = datasets.flatMap(dataset => dataset.data.map(mark => mark.y));
    const wide =
        heights.every(y => y > 0 && Number.isFinite(y)) &&
        greatest(heights) > -30 * greatest(heights.map(y => -y));
    const describe = ({raw}) => [
        `${name} ${format(raw.y)}, ${describeOutcome(raw.point)}`,
        ...pointLabels(sweep, raw.point),
    ];
    const lineLabels = shown =>
        Chart.defaults.plugins.legend.labels.generateLabels(shown).map(label => {
            const {borderColor, borderDash, pointStyle = 'line'} = datasets[label.datasetIndex];
            return {
                ...label,
                pointStyle,
                strokeStyle: borderColor,
                lineDash: borderDash,
                lineWidth: 2,
            };
        });
    return {
        type: 'scatter',
        data: {datasets},
        options: {
            scales: {x: xAxis, y: (wide ? logAxis : axis)(name, format)},
            plugins: {
                legend: {
                    display: datasets.length <= 12 && datasets.some(dataset => dataset.label !== name),
                    labels: {usePointStyle: true, pointStyleWidth: 32, generateLabels: lineLabels},
                },
                tooltip: tooltip(describe),
            },
        },
    };
}

function curvesCard(sweep, finished) {
    const names = sweep.keys.map(key => key.name);
    const byVariety = sweep.keys
        .filter(key => key.values.length > 1)
        .sort((a, b) => isNumeric(b) - isNumeric(a) || b.values.length - a.values.length)
        .map(key => key.name);
    if (byVariety.length === 0 || finished.length === 0) return null;
    const bySize = byVariety.find(name => name.endsWith('area'));
    const [first, second] = unique([bySize, ...byVariety]).filter(name => name);
    const across = chooser('Across', names, first, draw);
    const by = chooser('A line for each', ['(none)', ...names], second, draw);
    const isGrid = sweep.points.length >= sweep.keys.reduce((size, key) => size * key.values.length, 1);
    const filters = sweep.keys.map(key =>
        chooser(key.name, ['(any)', ...key.values], isGrid && key.values[0], draw),
    );
    const rates = bySize ? ['triangles_per_second', 'pixels_per_second'] : [sweep.objective];
    const panels = unique(
        [...rates, ...ownColumns(sweep), 'frame_ms']
            .filter(name => varies(sweep, name))
            .concat('fps', 'frame_ms'),
    )
        .slice(0, 2)
        .map(name => ({figure: chooser('Figure', sweep.figures, name, draw), box: chart(340)}));

    function draw() {
        const plotted = [across, by].map(list => names.indexOf(list.choice()));
        filters.forEach((filter, key) => {
            filter.hidden = plotted.includes(key) || sweep.keys[key].values.length < 2;
        });
        const passes = point =>
            filters.every(
                (filter, key) =>
                    filter.hidden || ['(any)', valueOf(sweep, point, key)].includes(filter.choice()),
            );
        for (const {figure, box} of panels)
            box.show(curveConfig(sweep, finished.filter(passes), figure.choice(), ...plotted));
    }
    draw();
    sweep.costListeners.push(draw);
    return [
        wideCard(
            'What to plot',
            '',
            controls(across, by, filters),
            controls(
                'A dot shows what limits its point:',
                getLimits(finished).map(resourceLabel),
            ),
        ),
        panels.map(({figure, box}) => card('', '', controls(figure), box)),
    ];
}

function tradeOffCard(sweep, finished) {
    if (finished.length < 2) return null;
    const box = chart(340);
    const own = ownColumns(sweep);
    const defaults =
        own.length >= 2 ? own : [sweep.figures.find(name => name.endsWith('memory.bytes_per_second')), 'fps'];
    const lists = ['Across', 'Up'].map((label, i) => chooser(label, sweep.figures, defaults[i], draw));
    function draw() {
        const [x, y] = lists.map(list => list.choice());
        const toMark = point => ({x: figureOf(sweep, point, x), y: figureOf(sweep, point, y), point});
        const datasets = getLimits(finished).map(limit => {
            const marks = finished.filter(point => point.valid && point.limit === limit).map(toMark);
            const pointRadius = finished.length > 300 ? 2 : 5;
            return line(`limited by ${limit}`, marks, resourceColor(limit), {
                showLine: false,
                clip: false,
                pointRadius,
            });
        });
        const invalid = finished.filter(point => !point.valid);
        if (invalid.length > 0) datasets.push(createInvalidDataset(invalid.map(toMark)));
        box.show({
            type: 'scatter',
            data: {datasets},
            options: {
                scales: {x: axis(x, formatOf(x)), y: axis(y, formatOf(y))},
                plugins: {
                    tooltip: tooltip(({raw}) => [
                        `${formatOf(y)(raw.y)} at ${formatOf(x)(raw.x)}`,
                        ...pointLabels(sweep, raw.point),
                    ]),
                },
            },
        });
    }
    draw();
    sweep.costListeners.push(draw);
    return wideCard('One figure against another', '', controls(lists), box);
}

function sweepPage(sweep) {
    const finished = sweep.points.filter(point => !point.error);
    const failed = sweep.points.filter(point => point.error);
    const keyColumns = sweep.keys.map((key, i) => ({
        title: key.name,
        value: point => valueOf(sweep, point, i),
    }));
    const figureColumns = sweep.leading.map(name => ({
        title: name,
        value: point => figureOf(sweep, point, name),
        show: formatOf(name),
    }));
    const meets = sweep.requirement ? [column(sweep.requirement, 'meets', met => (met ? 'yes' : 'no'))] : [];
    const outcome = {
        title: 'Limit',
        value: point => (point.valid ? point.limit : describeOutcome(point)),
        show: (text, point) => (point.valid ? resourceLabel(text) : element('span', {className: 'warning'}, text)),
    };
    const warnings = finished.some(point => point.valid && point.diagnostics)
        ? [{title: 'Warnings', value: point => (point.valid ? point.diagnostics : null)}]
        : [];
    const getCommand = point => point.command.map(word => sweep.words[word]).join(' ');
    const finishedTable = table(
        [...keyColumns, ...figureColumns, outcome, ...meets, ...warnings],
        finished,
        getCommand,
    );
    const headline = element('p', {className: 'verdict'}, sweep.verdict);
    const countMeeting = () => whole(sweep.designs.filter(design => design.meets).length);
    const meetingTile = tile(countMeeting(), `meet ${sweep.requirement}`);
    const invalidCount = countInvalidPoints(sweep);
    // What shows a cost redraws itself when a weight is edited.
    sweep.costListeners = [
        finishedTable.refresh,
        () => {
            headline.textContent = getSweepVerdict(sweep);
            meetingTile.firstChild.textContent = countMeeting();
        },
    ];
    const tradeOffs = [paretoCards(sweep), createFrontCard(sweep)];
    return {
        headline,
        invalidText: 'An invalid point does not describe its workload on a working machine.',
        warning: failed.length > 0 && `${failed.length} of the ${whole(sweep.points.length)} points failed.`,
        tiles: [
            tile(whole(sweep.points.length), 'points'),
            invalidCount > 0 && tile(whole(invalidCount), 'invalid'),
            tile(whole(sweep.designs.length), 'designs'),
            sweep.requirement && meetingTile,
        ],
        sections: [
            section(
                'Curves',
                curvesCard(sweep, finished),
                sweep.crossovers.length > 0 &&
                    wideCard('Where the limit moves', '', sweep.crossovers.map(note)),
            ),
            section(
                'Trade-offs',
                sweep.pareto_axes.length > 1 ? tradeOffs.toReversed() : tradeOffs,
                tradeOffCard(sweep, finished),
            ),
            section(
                'Points',
                failed.length > 0 &&
                    wideCard('Failed', '', table([...keyColumns, column('Cause', 'error')], failed, getCommand)),
                finished.length > 0 &&
                    wideCard(
                        'Finished',
                        'The command below a row reruns it. A click on a title sorts. ' +
                            'Every figure and counter is in sweep.csv.',
                        finishedTable,
                    ),
            ),
        ],
    };
}
