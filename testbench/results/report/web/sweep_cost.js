'use strict';
// Cost against a figure. The weights can be edited in the page, so costs and ranking are worked out here again.

const countInvalidPoints = sweep => sweep.points.filter(point => !point.error && !point.valid).length;

/** The designs that no other is both as cheap and better than, cheapest first. */
function paretoFront(marks, sign) {
    const front = [];
    for (const mark of [...marks].sort((a, b) => a.x - b.x || sign * (b.y - a.y))) {
        if (front.length === 0 || sign * mark.y > sign * front.at(-1).y) front.push(mark);
    }
    return front;
}

function meetsCostRequirement(cost, {operator, bound}) {
    if (Math.abs(cost - bound) <= 1e-12 * Math.abs(bound)) return operator.endsWith('=');
    return operator.startsWith(cost < bound ? '<' : '>');
}

/** Sets the `cost` and `meets` of each design and of its points. */
function applyWeights(sweep, weights) {
    const costIndex = sweep.figures.indexOf('cost');
    for (const design of sweep.designs.filter(({amounts}) => amounts)) {
        design.cost = sweep.fixed_cost + sum(design.amounts.map((amount, i) => amount * weights[i]));
        const meetsCost = sweep.cost_requirements.every(each => meetsCostRequirement(design.cost, each));
        const points = design.points.map(index => sweep.points[index]);
        for (const point of points.filter(({error}) => !error)) {
            point.figures[costIndex] = design.cost;
            point.meets = point.meets_ignoring_cost && meetsCost;
        }
        design.meets = points.every(point => point.meets);
    }
}

const findCheapestDesign = sweep =>
    sweep.designs
        .filter(design => design.meets && design.amounts)
        .sort((a, b) => a.cost - b.cost || b.worst - a.worst)[0];

/** The same sentence as get_sweep_verdict in sweep_verdict.cpp, at the present costs. */
function getSweepVerdict(sweep) {
    const {requirement} = sweep;
    const getScore = design => (requirement ? design.worst : design.typical) ?? -Infinity;
    const candidates = sweep.designs.filter(design => design.valid);
    const areEquallyFast = candidates.length > 1 && unique(candidates.map(getScore)).length === 1;
    if (candidates.length === 0 || (!requirement && areEquallyFast)) return sweep.verdict;

    const describe = design => {
        const cost = design.amounts ? `cost ${Number(design.cost.toPrecision(4))}, ` : '';
        const basis = requirement ? ' on its worst workload' : ' as the geometric mean of its workloads';
        const score = `${sweep.objective} ${si(Math.abs(getScore(design)))}`;
        return `${designLabel(sweep, design)} (${cost}${score}${design.points.length > 1 ? basis : ''})`;
    };
    const noun = countInvalidPoints(sweep) > 0 ? 'valid design' : 'design';
    const [best] = candidates.sort(
        (a, b) => b.meets - a.meets || getScore(b) - getScore(a) || (a.cost ?? 0) - (b.cost ?? 0),
    );
    if (!requirement) return `The fastest ${noun} is ${describe(best)}.`;
    const cheapest = findCheapestDesign(sweep);
    if (cheapest) return `The cheapest ${noun} with ${requirement} is ${describe(cheapest)}.`;
    return best.meets
        ? `The best ${noun} with ${requirement} is ${describe(best)}.`
        : `No ${noun} has ${requirement}. The best is ${describe(best)}.`;
}

function createParetoCard(sweep) {
    const box = chart(380);
    const answer = note(' ');
    const directions = ['higher', 'lower'];
    const getUsualDirection = name => directions[sweep.higher_is_better.includes(name) ? 0 : 1];
    const direction = chooser('Better is', directions, getUsualDirection(sweep.objective), draw);
    const figure = chooser(
        'Figure',
        sweep.figures.filter(name => name !== 'cost'),
        sweep.objective,
        () => {
            direction.lastChild.value = getUsualDirection(figure.choice());
            draw();
        },
    );

    function draw() {
        const name = figure.choice();
        const [format, sign] = [formatOf(name), direction.choice() === 'higher' ? 1 : -1];
        const getValues = design => design.points.map(point => figureOf(sweep, sweep.points[point], name));
        const marks = sweep.designs
            .filter(design => design.amounts && getValues(design).every(Number.isFinite))
            .map(design => ({
                x: design.cost,
                y: -sign * greatest(getValues(design).map(value => -sign * value)),
                design,
            }));
        const valid = marks.filter(mark => mark.design.valid);
        const cheapestDesign = sweep.requirement && findCheapestDesign(sweep);
        const cheapest = valid.filter(mark => mark.design === cheapestDesign);
        const radius = marks.length > 500 ? 2 : 4;
        const dots = (label, data, color, more) =>
            line(label, data, color, {showLine: false, pointRadius: radius, borderWidth: 0, ...more});
        const datasets = [
            dots('cheapest that meets it', cheapest, palette[3], {pointRadius: 9, pointStyle: 'rectRot'}),
            line('Pareto front', paretoFront(valid, sign), palette[1], {
                stepped: true,
                pointRadius: radius + 2,
                backgroundColor: 'transparent',
            }),
            dots(
                sweep.requirement ? `meets ${sweep.requirement}` : 'designs',
                valid.filter(mark => mark.design.meets),
                palette[0],
            ),
            dots(
                'falls short',
                valid.filter(mark => !mark.design.meets),
                '#b4bdc8',
            ),
            createInvalidDataset(marks.filter(mark => !mark.design.valid)),
        ].filter(dataset => dataset.data.length > 0);
        const describe = mark =>
            `${designLabel(sweep, mark.design)}: cost ${si(mark.x)}, ${name} ${format(mark.y)}`;
        answer.textContent = cheapest
            .map(mark => `With these weights the cheapest is ${describe(mark)}.`)
            .join('');
        box.show({
            type: 'scatter',
            data: {datasets},
            options: {
                scales: {x: axis('cost', si, {beginAtZero: false}), y: axis(name, format)},
                plugins: {tooltip: tooltip(item => describe(item.raw))},
            },
        });
    }
    draw();
    sweep.costListeners.push(draw);
    return wideCard(
        'Cost against performance',
        'A design with several workloads counts with its worst.',
        controls(figure, direction),
        box,
        answer,
    );
}

function createWeightsCard(sweep) {
    const error = element('p', {className: 'warning', role: 'alert'});
    const rows = sweep.terms.map(({name, weight}) => ({
        name,
        input: element('input', {type: 'number', step: 'any', min: 0, required: true, value: weight, oninput}),
    }));
    function oninput() {
        const invalid = rows.find(row => !row.input.validity.valid);
        error.textContent = invalid
            ? `The weight of '${invalid.name}' must be a number of at least 0, got '${invalid.input.value}'. ` +
              'The page shows the costs of the last valid weights.'
            : '';
        if (invalid) return;
        applyWeights(
            sweep,
            rows.map(row => row.input.valueAsNumber),
        );
        for (const listener of sweep.costListeners) listener();
    }
    return wideCard(
        'Cost model',
        `Each design costs ${si(sweep.fixed_cost)} for what all share, plus each weight below times its product of settings. ` +
            'An edit updates this page. To keep it, put it in the cost file.',
        table([column('Term', 'name'), column('Weight', 'input', input => input)], rows),
        error,
    );
}

function paretoCards(sweep) {
    if (sweep.terms.length === 0) return null;
    applyWeights(
        sweep,
        sweep.terms.map(term => term.weight),
    );
    return [createParetoCard(sweep), createWeightsCard(sweep)];
}

const designLabel = (sweep, design) =>
    sweep.design_keys
        .map(key => `${sweep.keys[key].name}=${valueOf(sweep, sweep.points[design.points[0]], key)}`)
        .join(' ');
