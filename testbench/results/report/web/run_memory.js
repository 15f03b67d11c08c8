'use strict';
// The parts of a run's report that say where the bandwidth goes.

// A memory's bandwidth is the bytes that cross its data lines, here as everywhere.
const getBandwidth = traffic => traffic.read_rate + traffic.write_rate;
const getActiveMemories = run => run.memories.filter(memory => !memory.is_idle);
const clientRows = run =>
    getActiveMemories(run).flatMap(memory =>
        (memory.clients.length > 0 ? memory.clients : [memory]).map(client => ({
            ...client,
            memory,
            label: formatKey(client === memory ? memory.name : `${memory.name}.${client.name}`),
        })),
    );
const getDataLineRows = run => clientRows(run).filter(row => row.moved_bytes > 0);

function trafficCard(run) {
    const rows = getDataLineRows(run);
    const rates = member => rows.map(row => row[member]);
    const datasets = [
        bars('read', rates('read_rate'), palette[0]),
        bars('written', rates('write_rate'), palette[1]),
    ];
    return (
        rows.length > (isSmallMachine(run) ? 1 : 0) &&
        card(
            'By memory, client and direction',
            'Bytes that cross the data lines.',
            rowChart(
                rows.map(row => row.label),
                datasets,
                byteRate,
                {stacked: true},
            ),
        )
    );
}

function usefulCard(run) {
    const memories = getActiveMemories(run);
    const getPeakShare = memory => getBandwidth(memory) / memory.peak;
    if (memories.every(memory => getPeakShare(memory) < 0.01)) return null; // no bar would be visible
    const getUsefulShare = memory => getPeakShare(memory) * ratio(memory.useful_bytes, memory.moved_bytes);
    const datasets = [
        bars('useful', memories.map(getUsefulShare), palette[2]),
        bars(
            'moved but not needed',
            memories.map(memory => getPeakShare(memory) - getUsefulShare(memory)),
            palette[3],
        ),
    ];
    const labels = memories.map(memory => `${formatKey(memory.name)}, ${byteRate(memory.peak)}`);
    return card(
        'Useful against moved',
        'As shares of the peak of each memory.',
        rowChart(labels, datasets, percent, {stacked: true, max: 1}),
    );
}

const createRatioColumn = (title, getPart, getTotal, show = percent) => ({
    title,
    value: row => (getTotal(row) ? getPart(row) / getTotal(row) : null),
    show,
});
const latencyColumn = createRatioColumn(
    'Mean latency',
    row => row.latency_ps,
    row => row.accesses,
    time,
);

function trafficTableCard(run) {
    const rows = getDataLineRows(run);
    const columns = [
        column('Memory and client', 'label'),
        column('Read', 'read_rate', byteRate),
        column('Written', 'write_rate', byteRate),
        createRatioColumn('Of peak', getBandwidth, row => row.memory.peak),
        createRatioColumn(
            'Useful',
            row => row.useful_bytes,
            row => row.moved_bytes,
        ),
        createRatioColumn(
            'Per frame',
            row => row.moved_bytes,
            () => run.figures.frames,
            bytes => si(bytes, 'B'),
        ),
        rows.some(row => row.page_misses > 0) &&
            createRatioColumn(
                'Page hits',
                row => row.page_hits,
                row => row.page_hits + row.page_misses,
            ),
        latencyColumn,
    ];
    return rows.length > 0 && wideCard('Traffic on the data lines', '', table(columns.filter(Boolean), rows));
}

function createBypassCard(run) {
    const rows = clientRows(run).filter(row => row.serial_rate + row.block_rate > 0);
    const createRateColumn = (title, member) => ({title, value: row => row[member] || null, show: byteRate});
    return (
        rows.length > 0 &&
        wideCard(
            'Traffic that bypasses the data lines',
            "A VRAM's serial port has its own pins, and a block write fills several columns from one word. " +
                'These bytes are in no other card, and the peak does not limit them.',
            table(
                [
                    column('Memory and client', 'label'),
                    createRateColumn('Read through the serial port', 'serial_rate'),
                    createRateColumn('Filled by block writes', 'block_rate'),
                    latencyColumn,
                ],
                rows,
            ),
        )
    );
}

function trafficOverTimeCard(run) {
    const datasets = getDataLineRows(run)
        .filter(row => row.rates?.length > 1)
        .map(({label, rates, memory}, i) => {
            const points = rates.map((y, index) => ({x: (index + 0.5) * memory.interval_ps, y}));
            return line(label, points, seriesColor(i), {borderWidth: 1.5});
        });
    return (
        datasets.length > 0 &&
        card(
            'Over time',
            'Bytes that cross the data lines.',
            chart(300, {
                type: 'scatter',
                data: {datasets},
                options: {
                    interaction: {mode: 'nearest', intersect: false},
                    scales: {x: axis('', time, {max: run.simulated_ps}), y: axis('', byteRate)},
                    plugins: {
                        tooltip: tooltip(
                            item => `${item.dataset.label}: ${byteRate(item.raw.y)} at ${time(item.raw.x)}`,
                        ),
                    },
                },
            }),
        )
    );
}

function rooflineCard(run) {
    const peak = run.ratings['raster.peak_pixels_per_second'];
    const skipped = run.counters['raster.hierarchical_z_rejects']?.total ?? 0;
    const achieved = run.figures.pixels_per_second * (1 - ratio(skipped, run.counters['raster.fragments']?.total));
    const memories = run.memories.filter(memory => memory.moved_bytes > 0);
    if (!peak || !achieved || memories.length === 0) return null;
    const intensity = memory => achieved / getBandwidth(memory);
    const marks = memories.flatMap(memory => [intensity(memory), peak / memory.peak]);
    const [least, most] = [Math.min(...marks) / 4, Math.max(...marks) * 4];
    const datasets = memories.flatMap(memory => {
        const color = resourceColor(memory.name);
        const roof = [least, peak / memory.peak, most].map(x => ({x, y: Math.min(peak, x * memory.peak)}));
        return [
            line(formatKey(memory.name), roof, color),
            line('', [{x: intensity(memory), y: achieved}], color, {pointRadius: 6}),
        ];
    });
    const explanation =
        'Each line is the most that a memory and the raster engines allow. Its dot is this run' +
        (skipped > 0 ? ', without the pixels that hierarchical Z skipped.' : '.');
    return card(
        'Roofline',
        explanation,
        chart(280, {
            type: 'scatter',
            data: {datasets},
            options: {
                scales: {
                    x: logAxis('pixels per byte moved', si, {min: least, max: most}),
                    y: logAxis('pixels/s', si, {max: 2 * peak, suggestedMin: achieved / 2}),
                },
                plugins: {
                    legend: {labels: {filter: item => item.text}},
                    tooltip: tooltip(
                        item => `${si(item.raw.y)} pixels/s at ${si(1 / item.raw.x)} bytes a pixel`,
                    ),
                },
            },
        }),
    );
}

function distributionCard({name, help, unit, width, bins}) {
    const format = {ps: time, ns: value => time(value * 1000)}[unit];
    const total = sum(bins);
    const bound = share => {
        let counted = 0;
        return (format ?? whole)(width * (1 + bins.findIndex(count => (counted += count) >= share * total)));
    };
    const explanation = `${help}. Half are under ${bound(0.5)}, 99% under ${bound(0.99)}.`;
    return narrowCard(
        capitalize(formatKey(name)),
        explanation,
        histogram(
            bins.map((_, i) => (format ?? whole)(i * width)),
            bins,
            format ? '' : unit,
            'share',
        ),
    );
}

const heatRamp = [
    [12, 14, 36],
    [72, 32, 122],
    [178, 52, 104],
    [243, 128, 42],
    [252, 244, 160],
];

function heatColor(share) {
    const place = share * (heatRamp.length - 1);
    const low = Math.min(Math.floor(place), heatRamp.length - 2);
    return heatRamp[low].map((value, i) => value + (place - low) * (heatRamp[low + 1][i] - value));
}

/** The cells that any map has counts in, so that all show the same part of the screen. */
function usedCells(maps) {
    const used = {left: Infinity, top: Infinity, right: 0, bottom: 0};
    for (const {cells, columns} of maps) {
        cells.forEach((count, i) => {
            if (count === 0) return;
            const [x, y] = [i % columns, Math.floor(i / columns)];
            Object.assign(used, {
                left: Math.min(used.left, x),
                right: Math.max(used.right, x),
                top: Math.min(used.top, y),
                bottom: Math.max(used.bottom, y),
            });
        });
    }
    return used;
}

function heatMapCard(run, map) {
    const {left, top, right, bottom} = usedCells(
        run.heat_maps.filter(other => other.columns === map.columns),
    );
    const [width, height] = [right - left + 1, bottom - top + 1];
    const unit = {overdraw: 'fragments', memory_traffic: 'bytes'}[map.name] ?? 'counts';
    const perPixel = count => si(count / map.cell_pixels ** 2 / run.figures.frames);
    const at = (x, y) => map.cells[(top + y) * map.columns + left + x] ?? 0;
    const most = greatest(map.cells);
    const image = new ImageData(width, height);
    for (let i = 0; i < width * height; ++i)
        image.data.set([...heatColor(at(i % width, Math.floor(i / width)) / most), 255], 4 * i);

    const reading = element('span');
    const canvas = element('canvas', {className: 'heat', width, height});
    canvas.style.maxWidth = `${(440 * width) / height}px`;
    canvas.getContext('2d').putImageData(image, 0, 0);
    canvas.onmousemove = event => {
        const [x, y] = [event.offsetX, event.offsetY].map(offset =>
            Math.floor((offset * width) / canvas.clientWidth),
        );
        reading.textContent = `${perPixel(at(x, y))} at column ${(left + x) * map.cell_pixels}, row ${(top + y) * map.cell_pixels}`;
    };
    const ramp = element('span', {className: 'ramp'});
    ramp.style.background = `linear-gradient(to right, ${heatRamp.map(color => `rgb(${color})`)})`;
    const title = capitalize(formatKey(map.name));
    return card(title, `Mean ${unit} a pixel a frame.`, canvas, controls('0', ramp, perPixel(most), reading));
}
