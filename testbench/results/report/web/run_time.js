'use strict';
// The parts of a run's report that say where the time goes.

const getWaveformCommand =
    (run, part) =>
    ({number}) =>
        `rastersim run --out ${part}-${number} --vcd ${part}-${number}.vcd --vcd-${part} ${number} ${run.arguments}`;
const waveformNote = 'The command below a row captures its waveform.';
const getRetraceNoun = run => ('display.retraces' in run.counters ? 'retraces' : 'refreshes');
const areFramesAlike = ({frames, figures}) =>
    frames.length === figures.frames &&
    frames.every(frame => frame.ps === frames[0].ps && frame.limit === frames[0].limit);

function frameTimeCard(run) {
    const {frames, figures} = run;
    if (areFramesAlike(run)) return null;
    const asBars = frames.length <= 120;
    const datasets = unique(frames.map(frame => frame.limit)).map(limit => ({
        ...bars(
            formatKey(limit),
            frames
                .filter(frame => frame.limit === limit)
                .map(frame => ({x: frame.number, y: frame.ps, frame})),
            resourceColor(limit),
        ),
        type: asBars ? 'bar' : 'scatter',
        grouped: false,
        pointRadius: 2,
        borderWidth: 0,
        order: 1,
    }));
    const last = figures.frames - 1;
    const hertz = run.ratings['display.refresh_hz'];
    if (hertz && figures.frame_max_ms > 250 / hertz) {
        datasets.push(
            guideLine(
                `one refresh at ${si(hertz, 'Hz')}`,
                [0, last].map(x => ({x, y: 1e12 / hertz})),
            ),
        );
    }
    const percentiles = [
        ['Median', 'p50'],
        ['95% within', 'p95'],
        ['99% within', 'p99'],
        ['slowest', 'max'],
    ]
        .map(([text, name]) => `${text} ${time(figures[`frame_${name}_ms`] * 1e9)}`)
        .join(', ');
    const sampled = frames.length < figures.frames ? ' Each point is the slowest of several frames.' : '';
    const describe = ({raw}) =>
        raw.frame ? [`Frame ${raw.x}: ${time(raw.y)}`, raw.frame.verdict] : time(raw.y);
    return wideCard(
        'Frame times',
        `${percentiles}. The colour is what limited the frame.${sampled}`,
        chart(260, {
            type: 'scatter',
            data: {datasets},
            options: {
                scales: {
                    x: axis('frame', whole, {
                        offset: asBars,
                        min: 0,
                        max: last,
                        ticks: {precision: 0},
                        grid: {display: false},
                    }),
                    y: axis('', time),
                },
                plugins: {tooltip: tooltip(describe)},
            },
        }),
    );
}

function slowFramesCard(run) {
    if (run.frames.length < 2) return null;
    const areAlike = areFramesAlike(run);
    const slowest = run.frames.toSorted((a, b) => b.ps - a.ps).slice(0, areAlike ? 1 : 5);
    const hertz = run.ratings['display.refresh_hz'];
    // A frame that is not swapped at a retrace misses none however slow it is, so 0 is never shown.
    const columns = [
        column('Frame', 'number'),
        column('Time', 'ps', time),
        hertz && {title: 'Refresh periods', value: frame => (frame.ps * hertz) / 1e12, show: value => si(value)},
        slowest.some(frame => frame.missed) && {
            title: `Missed ${getRetraceNoun(run)}`,
            value: frame => frame.missed || null,
        },
        column('Root cause', 'verdict'),
    ].filter(Boolean);
    return wideCard(
        areAlike ? 'Frame times' : 'Slowest frames',
        `${areAlike ? `All ${whole(run.frames.length)} frames take the same time. ` : ''}${waveformNote}`,
        table(columns, slowest, getWaveformCommand(run, 'frame')),
    );
}

/** From the IHDR chunk of a PNG file in a data: URL. */
function getPngWidth(url) {
    const header = atob(url.split(',')[1].slice(0, 32));
    return new DataView(Uint8Array.from(header, letter => letter.charCodeAt(0)).buffer).getUint32(16);
}

/** Opens on the last frame, since a first frame is often blank. Without `width` the image fits the card. */
function pictureCard(run, makeCard, width) {
    if (run.pictures.length === 0) return null;
    const image = element('img', width ? {className: 'exact', width} : {className: 'picture'});
    const name = element('span');
    const show = index => {
        image.src = run.pictures[index].url;
        image.alt = name.textContent = run.pictures[index].name;
    };
    const slider = element('input', {
        type: 'range',
        max: run.pictures.length - 1,
        value: run.pictures.findLastIndex(picture => picture.name.startsWith('frame')),
        oninput: () => show(slider.value),
    });
    show(slider.value);
    return makeCard(
        'Pictures',
        '',
        controls(run.pictures.length > 1 && slider, name),
        element('div', {className: 'viewport'}, image),
    );
}

function stagesOverTimeCard(run) {
    const groups = run.frame_groups;
    const getShares = name =>
        groups.stages[name].map(times =>
            times.map((ps, i) => ratio(ps, sum(groups.stages[name].map(state => state[i])))),
        );
    const isSteady = ({name}) =>
        getShares(name).every(shares => shares.every(share => Math.abs(share - shares[0]) < 0.005));
    if (run.stages.every(isSteady)) return null;
    const box = chart(240);
    const names = run.stages.map(stage => stage.name);
    const stage = chooser('Stage', names, run.loads.find(load => names.includes(load.resource))?.resource, draw);
    function draw() {
        const shares = getShares(stage.choice());
        const datasets = states.map(([state, color], i) => ({
            ...bars(state, shares[i], color),
            categoryPercentage: 1,
            barPercentage: groups.ps.length > 60 ? 1 : 0.9,
        }));
        box.show({
            type: 'bar',
            data: {labels: groups.ps.map((_, i) => String(i * groups.step)), datasets},
            options: {
                scales: {
                    x: categoryAxis('frame', {stacked: true}),
                    y: axis('', percent, {stacked: true, max: 1}),
                },
                plugins: {tooltip: tooltip(item => `${item.dataset.label}: ${percent(item.raw)}`)},
            },
        });
    }
    draw();
    return wideCard('Stage states by frame', '', controls(stage), box);
}

function drawsCard(run) {
    if (run.draws.length === 0) return null;
    const explanation = `The costliest ${run.draws.length} of ${whole(run.draw_count)}, by the time of the resource that each loads most. ${waveformNote}`;
    return wideCard(
        'Costliest draws',
        explanation,
        table(
            [
                column('Draw', 'number'),
                column('Frame', 'frame'),
                column('Time', 'ps', time),
                column('Root cause', 'verdict'),
            ],
            run.draws,
            getWaveformCommand(run, 'draw'),
        ),
    );
}

function waterfallCard({waterfall}) {
    if (!waterfall) return null;
    const {peak, written} = waterfall;
    const rows = [{label: 'peak', span: [0, peak], rate: peak, color: '#66727f'}];
    let left = peak;
    for (const {cause, rate} of waterfall.losses.filter(loss => Math.abs(loss.rate) > peak * 1e-9)) {
        rows.push({
            label: cause,
            span: [left - rate, left],
            rate: -rate,
            color: rate > 0 ? palette[1] : palette[2],
        });
        left -= rate;
    }
    rows.push({label: 'written', span: [0, written], rate: written, color: palette[0]});
    const texts = rows.map(row => `${si(row.rate)} (${percent(Math.abs(row.rate) / peak)})`);
    const dataset = bars(
        'pixels/s',
        rows.map(row => row.span),
        rows.map(row => row.color),
    );
    return wideCard(
        'From peak to written pixels a second',
        'The peak, less the losses in orange, plus any gains in green, is the written rate.',
        rowChart(
            rows.map(row => row.label),
            [dataset],
            si,
            {max: peak, texts},
        ),
    );
}

function queueCards(queues) {
    const isIdle = queue => queue.empty > 0.999;
    const idle = queues.filter(isIdle).map(queue => formatKey(queue.name));
    return [
        queues.filter(queue => !isIdle(queue)).map(queueCard),
        idle.length > 0 && narrowCard('Nearly always empty', idle.join('; ')),
    ];
}

function queueCard(queue) {
    const explanation = `Holds ${queue.capacity} ${queue.unit}. Mean level ${si(queue.mean)}; empty ${percent(queue.empty)} of the time.`;
    return narrowCard(
        capitalize(formatKey(queue.name)),
        explanation,
        histogram(
            queue.ps.map((_, i) => String(i * queue.step)),
            queue.ps,
            queue.unit,
            'time',
        ),
    );
}
