'use strict';

function createDiagnosticBanner(diagnostics, invalidText) {
    const visibleCount = 5;
    const isInvalid = diagnostics.some(diagnostic => diagnostic.invalidates);
    const items = diagnostics
        .toSorted((a, b) => b.invalidates - a.invalidates)
        .map(({source, code, message, invalidates}) =>
            element(
                'p',
                {},
                element('b', {}, `${source && `${source}: `}${invalidates ? 'Invalid' : 'Warning'} (${code}): `),
                message,
            ),
        );
    const folded = items.splice(visibleCount);
    return element(
        'div',
        {className: `diagnostics ${isInvalid ? 'invalid' : ''}`, role: 'alert'},
        isInvalid && element('strong', {}, invalidText),
        items,
        folded.length > 0 && element('details', {}, element('summary', {}, `${folded.length} more`), folded),
    );
}

function showReport(data) {
    const page = {
        run: runPage,
        compare: comparePage,
        explain: explainPage,
        sweep: sweepPage,
        validation: createValidationPage,
    }[data.page](data);
    const sections = page.sections.filter(shown => shown);
    sections.forEach((shown, i) => {
        shown.id = `section-${i}`;
    });
    document.title = `${data.title} - rastersim`;
    document.body.append(
        element(
            'header',
            {},
            element('h1', {}, data.title),
            data.diagnostics.length > 0 && createDiagnosticBanner(data.diagnostics, page.invalidText),
            page.headline ?? element('p', {className: 'verdict'}, data.verdict),
            page.warning && element('p', {className: 'warning'}, page.warning),
            element('div', {className: 'tiles'}, page.tiles),
        ),
        element(
            'nav',
            {},
            sections.map(shown => element('a', {href: `#${shown.id}`}, shown.firstChild.textContent)),
        ),
        element('main', {}, sections),
    );
    for (const draw of pendingCharts.splice(0)) draw();
}

showReport(JSON.parse(document.getElementById('data').textContent));
