'use strict';
/* global axis, bars, card, categoryAxis, chart, rowChart, section, seriesColor, si, tooltip */
/* exported createEnergySection */

function createEnergySection(run) {
    const {blocks, step} = run.energy;
    const formatWatts = value => si(value, 'W');
    const formatJoules = value => si(value, 'J');
    const createPowerChart = () =>
        rowChart(
            blocks.map(block => block.name.replaceAll('_', ' ')),
            [
                bars(
                    'power',
                    blocks.map(block => block.watts),
                    blocks.map((_, i) => seriesColor(i)),
                ),
            ],
            formatWatts,
            {texts: blocks.map(block => formatWatts(block.watts))},
        );
    const createFrameChart = () =>
        chart(340, {
            type: 'bar',
            data: {
                labels: blocks[0].frame_joules.map((_, i) => String(i * step)),
                datasets: blocks.map((block, i) => bars(block.name, block.frame_joules, seriesColor(i))),
            },
            options: {
                scales: {x: categoryAxis('frame', {stacked: true}), y: axis('', formatJoules, {stacked: true})},
                plugins: {tooltip: tooltip(item => `${item.dataset.label}: ${formatJoules(item.raw)}`)},
            },
        });
    const basis = "The memories' figures follow their currents. Most other coefficients are assumed.";
    return (
        blocks.length > 0 &&
        section(
            'Where does the energy go?',
            card('Mean power by block', basis, createPowerChart()),
            run.figures.frames > 1 && card('Energy of each frame', '', createFrameChart()),
        )
    );
}
