'use strict';

const invalidRunText = 'Invalid run: these figures do not describe the workload on a working machine.';

/** A machine with no fill rating has few counters and ratings of its own, and they are its results. */
const isSmallMachine = run => !run.ratings['raster.peak_pixels_per_second'];
const getMachineEntries = (run, entries) =>
    Object.entries(entries).filter(([key]) => !run.memories.some(({name}) => key.startsWith(`${name}.`)));

function runTiles(run) {
    const {figures, counters, ratings, simulated_ps} = run;
    const peak = ratings['raster.peak_pixels_per_second'];
    const count = (name, label) => counters[name]?.total > 0 && tile(whole(counters[name].total), label);
    const skipped = counters['raster.hierarchical_z_rejects']?.total > 0 ? ' with hierarchical Z' : '';
    return [
        tile(si(figures.fps), 'frames/s'),
        figures.cpu_latency_ns > 0 &&
            tile(time(1000 * figures.cpu_latency_ns), `CPU latency at ${si(figures.cpu_bytes_per_second, 'B/s')}`),
        tile(time(simulated_ps), `for ${whole(figures.frames)} frame${figures.frames === 1 ? '' : 's'}`),
        figures.triangles_per_second > 0 && tile(si(figures.triangles_per_second), 'triangles/s'),
        figures.pixels_per_second > 0 &&
            tile(
                si(figures.pixels_per_second),
                `pixels/s${peak ? `, ${percent(figures.pixels_per_second / peak)} of peak` : ''}${skipped}`,
            ),
        !isSmallMachine(run) && figures.power_watts > 0 && tile(formatOf('watts')(figures.power_watts), 'estimated power'),
        count('display.missed_retraces', `missed ${getRetraceNoun(run)}`),
        count('display.underflows', 'display underflows'),
        isSmallMachine(run) &&
            getMachineEntries(run, ratings)
                .filter(([, value]) => value > 0)
                .map(([name, value]) => tile(formatOf(name)(value), formatKey(name))),
    ];
}

function createMachineCountersCard(run, makeCard) {
    const rows = getMachineEntries(run, run.counters)
        .filter(([name, {total}]) => total > 0 && !name.startsWith('display.'))
        .map(([name, counter]) => ({name, ...counter}));
    const [, ...valueColumns] = getCounterColumns(run);
    return rows.length > 0 && makeCard('What it did', '', table([column('Counter', 'help'), ...valueColumns], rows));
}

const getCounterColumns = run => [
    column('Counter', 'name'),
    column('Total', 'total', (total, row) => (row.name.endsWith('_ps') ? time(total) : whole(total))),
    {
        title: 'Per frame',
        value: row => ratio(row.total, run.figures.frames),
        show: (value, row) => formatOf(row.name)(value),
    },
];

function counterTable(run) {
    const rows = Object.entries(run.counters).map(([name, counter]) => ({name, ...counter}));
    return table([...getCounterColumns(run), column('Meaning', 'help')], rows);
}

/** A small machine's image is never scaled down, which would dim its one-pixel lines and dots. */
function createResultSection(run) {
    const halfCardPixels = 580;
    const width = run.pictures.length > 0 ? getPngWidth(run.pictures.at(-1).url) : Infinity;
    const makeCard = width <= halfCardPixels ? card : wideCard;
    const scale = Math.max(1, Math.floor(halfCardPixels / width));
    return section('Result', pictureCard(run, makeCard, scale * width), createMachineCountersCard(run, makeCard));
}

function runPage(run) {
    const bandwidth =
        getActiveMemories(run).length > 0
            ? [trafficCard, usefulCard, trafficOverTimeCard, rooflineCard, trafficTableCard, createBypassCard]
            : [];
    return {
        invalidText: invalidRunText,
        warning: run.partial && 'These results are partial: the run was interrupted.',
        tiles: runTiles(run),
        sections: [
            isSmallMachine(run) && createResultSection(run),
            section(
                'What limits it?',
                card(
                    'Load on each resource',
                    'Time in use, or for a memory with long latency the time it was waited for.',
                    loadChart(run.loads),
                ),
                card(
                    'Stage states',
                    'A starved stage waits for work, a blocked one for room downstream.',
                    stageChart(run.stages),
                ),
                stagesOverTimeCard(run),
                drawsCard(run),
            ),
            section('Frames', frameTimeCard(run), slowFramesCard(run)),
            section('Why is fill below peak?', waterfallCard(run)),
            section(
                'Where does bandwidth go?',
                bandwidth.map(make => make(run)),
                !isSmallMachine(run) && run.distributions.map(distributionCard),
            ),
            !isSmallMachine(run) && createEnergySection(run),
            section('How full are the queues?', queueCards(run.queues)),
            section(
                'On the screen',
                !isSmallMachine(run) && pictureCard(run, card),
                run.heat_maps.map(map => heatMapCard(run, map)),
            ),
            section(
                'Counters and settings',
                foldedCard('Counters', counterTable(run)),
                foldedCard(
                    'Ratings',
                    table(
                        [column('Rating', 0), column('Value', 1, (value, [name]) => formatOf(name)(value))],
                        Object.entries(run.ratings),
                    ),
                ),
                foldedCard(
                    'Settings',
                    table([column('Key', 0), column('Value', 1)], Object.entries(run.settings)),
                ),
            ),
        ],
    };
}
