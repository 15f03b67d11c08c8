'use strict';

/** Marks the pixels that differ in red, over a faded copy of the first picture. */
function differenceCanvas(images) {
    const canvas = element('canvas', {className: 'picture'});
    Promise.all(images.map(image => image.decode())).then(() => {
        const width = (canvas.width = greatest(images.map(image => image.naturalWidth)));
        const height = (canvas.height = greatest(images.map(image => image.naturalHeight)));
        const context = canvas.getContext('2d', {willReadFrequently: true});
        const [a, b] = images.map(image => {
            context.clearRect(0, 0, width, height);
            context.drawImage(image, 0, 0);
            return context.getImageData(0, 0, width, height);
        });
        for (let i = 0; i < a.data.length; i += 4) {
            const differs = [0, 1, 2, 3].some(channel => a.data[i + channel] !== b.data[i + channel]);
            const grey = 190 + a.data[i + 1] / 4;
            a.data.set(differs ? [220, 0, 0, 255] : [grey, grey, grey, 255], i);
        }
        context.putImageData(a, 0, 0);
    });
    return canvas;
}

function picturePairCards({name, urls, text}) {
    const images = urls.map(src => element('img', {className: 'picture', src, alt: name}));
    return [
        narrowCard(`A: ${name}`, '', images[0]),
        narrowCard(`B: ${name}`, '', images[1]),
        narrowCard(text, '', differenceCanvas(images)),
    ];
}

function changeTable(title, rows) {
    const columns = [title, 'A', 'B', 'Change'].map((name, i) => ({
        title: name,
        value: row => row.sort_keys[i],
        show: (_, row) => row.cells[i],
    }));
    return rows.length > 0 ? table(columns, rows) : note('None.');
}

function comparePage(data) {
    const names = ['A', 'B'];
    const loaded = unique(data.runs.flatMap(run => run.loads.map(load => load.resource)));
    const perFrame = (run, resource) =>
        (run.loads.find(load => load.resource === resource)?.share ?? 0) * run.frame_ps;
    const loads = data.runs.map((run, i) =>
        bars(
            names[i],
            loaded.map(resource => perFrame(run, resource)),
            seriesColor(i),
        ),
    );
    const frameTimes = data.runs.map((run, i) =>
        line(
            names[i],
            run.frames.map(([x, y]) => ({x, y})),
            seriesColor(i),
        ),
    );
    return {
        invalidText: invalidRunText,
        tiles: data.runs.map((run, i) =>
            tile(`${si(ratio(1e12, run.frame_ps))} frames/s`, `${names[i]}${run.valid ? '' : ' (invalid)'}: ${run.title}`),
        ),
        sections: [
            section(
                'What changed?',
                wideCard(
                    'Settings that differ',
                    data.settings.length > 0 ? '' : 'None.',
                    data.settings.length > 0 &&
                        table([column('Key', 0), column('A', 1), column('B', 2)], data.settings),
                ),
            ),
            section(
                'What did it buy?',
                card('Time a frame on each resource', '', rowChart(loaded.map(formatKey), loads, time)),
                card('Figures that differ', 'By more than 0.05%.', changeTable('Figure', data.figures)),
                data.runs.map((run, i) =>
                    card(`Stage states of ${names[i]}`, run.verdict, stageChart(run.stages)),
                ),
                data.runs.some(run => run.frames.length > 1) &&
                    wideCard(
                        'Frame times',
                        '',
                        chart(260, {
                            type: 'scatter',
                            data: {datasets: frameTimes},
                            options: {
                                interaction: {mode: 'nearest', intersect: false},
                                scales: {
                                    x: axis('frame', whole, {bounds: 'data', ticks: {precision: 0}}),
                                    y: axis('', time),
                                },
                                plugins: {
                                    tooltip: tooltip(
                                        item =>
                                            `${item.dataset.label}, frame ${item.raw.x}: ${time(item.raw.y)}`,
                                    ),
                                },
                            },
                        }),
                    ),
                foldedCard(
                    `Counters that differ (${data.counters.length})`,
                    changeTable('Counter', data.counters),
                ),
            ),
            section('Pictures', wideCard(data.picture_verdict), data.pictures.map(picturePairCards)),
        ],
    };
}
