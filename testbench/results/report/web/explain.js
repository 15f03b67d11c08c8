'use strict';

function gainChart(trials, most) {
    const colors = trials.map(trial => resourceColor(trial.name.split('.')[0]));
    const gains = bars(
        'gain',
        trials.map(trial => trial.gain),
        colors,
    );
    const texts = trials.map(trial => signedPercent(trial.gain));
    return rowChart(
        trials.map(trial => trial.name),
        [gains],
        percent,
        {texts, max: most},
    );
}

function explainPage(data) {
    const measured = data.trials.filter(trial => 'gain' in trial);
    const most = greatest([1, ...measured.map(trial => trial.gain)]);
    const gainCard = (title, trials) =>
        trials.length > 0 &&
        card(title, 'Gain in frames/s. Each bar is a run of its own.', gainChart(trials, most));
    const outcome = {
        title: 'Then limited by',
        value: trial => trial.limit ?? (trial.error || `invalid (${trial.invalidating_codes})`),
        show: (text, trial) => (trial.limit ? resourceLabel(text) : element('span', {className: 'warning'}, text)),
    };
    return {
        invalidText: invalidRunText,
        tiles: [tile(si(data.fps), 'frames/s as it is')],
        sections: [
            section(
                'What would help most?',
                gainCard(
                    'Twice as fast',
                    measured.filter(trial => trial.is_resource),
                ),
                gainCard(
                    'Twice as many',
                    measured.filter(trial => !trial.is_resource),
                ),
                wideCard(
                    'The runs',
                    '',
                    table(
                        [
                            column('Doubled', 'name'),
                            column('Gain', 'gain', signedPercent),
                            column('Frames/s', 'fps', fps => si(fps)),
                            outcome,
                        ],
                        data.trials,
                        trial => trial.options,
                    ),
                ),
            ),
            section(
                'What limits it now?',
                wideCard('Load on each resource', data.limit, loadChart(data.loads)),
            ),
        ],
    };
}
