#include "tests/analysis/browser.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "testbench/output/shell.h"
#include "tests/analysis/sample.h"

namespace rastersim::analysis_sample {
namespace {

// Works the controls, then replaces the page with what it found, in hexadecimal so that it is not escaped.
constexpr const char* inspection = R"(<script>
const findCard = title =>
    [...document.querySelectorAll('.card')].find(card => card.firstChild.textContent === title);
const getChart = title => Chart.getChart(findCard(title).querySelector('canvas'));
function setControl(control, value) {
    control.value = value;
    for (const type of ['input', 'change']) control.dispatchEvent(new Event(type));
}
function findClippedValues(chart) {
    const {left, right, top, bottom} = chart.chartArea;
    const isOutside = ({x, y}) => x < left - 1 || x > right + 1 || y < top - 1 || y > bottom + 1;
    return chart.data.datasets.filter((_, i) => chart.getDatasetMeta(i).data.some(isOutside)).map(set => set.label);
}
function findOverprintedLabels({scales: {x: axis}, ctx}) {
    ctx.font = `12px ${Chart.defaults.font.family}`;
    const getHalfWidth = i => (axis.labelRotation ? 12 : ctx.measureText(axis.ticks[i].label).width) / 2;
    const getGap = i => axis.getPixelForTick(i) - axis.getPixelForTick(i - 1);
    return axis.ticks.filter((_, i) => i > 0 && getGap(i) < getHalfWidth(i) + getHalfWidth(i - 1)).map(tick => tick.label);
}
addEventListener('load', () => {
    const scriptResult = String(runScript() ?? '');
    const isColoured = ({canvas, ctx}) => ctx.getImageData(0, 0, canvas.width, canvas.height).data
        .some((red, i, pixels) => i % 4 === 0 && Math.abs(red - pixels[i + 2]) > 60);
    const charts = Object.values(Chart.instances);
    const found = JSON.stringify({
        charts: document.querySelectorAll('.chart').length,
        drawn: charts.filter(chart => chart.data.datasets.some(set => set.data.length) && isColoured(chart)).length,
        clipped: charts.flatMap(findClippedValues),
        overprinted: charts.flatMap(findOverprintedLabels),
        offScreen: [...document.querySelectorAll('code')].filter(code =>
            code.getBoundingClientRect().right > innerWidth || code.scrollWidth > code.clientWidth).length,
        scriptResult,
        pictures: [...document.images].filter(image => image.naturalWidth > 0).length,
        requests: performance.getEntriesByType('resource').map(entry => entry.name),
        markup: document.getElementById('markup') !== null,
        text: [...document.querySelectorAll('header, main')].map(part => part.textContent).join(''),
    });
    for (const list of document.querySelectorAll('select')) {
        list.selectedIndex = list.length - 1;
        list.dispatchEvent(new Event('change'));
    }
    for (const title of document.querySelectorAll('th:first-child')) title.click();
    document.querySelector('input')?.dispatchEvent(new Event('input'));
    const bytes = [...new TextEncoder().encode(found)];
    document.documentElement.textContent = `found:${bytes.map(value => value.toString(16)).join(' ')} end`;
});
</script>)";

nlohmann::json findings_in(const std::string& output) {
    std::istringstream digits(output.substr(output.rfind("found:") + 6));
    std::string text;
    for (std::string pair; digits >> pair && pair.size() == 2;)
        text += static_cast<char>(std::stoi(pair, nullptr, 16));
    return nlohmann::json::parse(text);
}

}  // namespace

shown_page show_in_browser(const std::string& html, const std::string& script) {
    const scratch_directory directory;
    const std::string page = directory.write(
        "report.html", html + "<script>function runScript() {" + script + "}</script>" + inspection);
    const program_result browser =
        run_program({"sh", "-c", R"(exec "$@" 2>"$0")", directory / "log", "chromium", "--headless",
                     "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                     "--disable-background-networking", "--disable-component-update",
                     "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + directory / "profile",
                     "--enable-logging=stderr", "--window-size=1400,1000", "--dump-dom", "file://" + page});
    std::stringstream log;
    log << std::ifstream(directory / "log").rdbuf();
    EXPECT_EQ(browser.status, 0) << log.str();
    EXPECT_THAT(log.str(), testing::Not(testing::HasSubstr("CONSOLE")));

    const nlohmann::json found = findings_in(browser.output);
    EXPECT_EQ(found["drawn"], found["charts"]);
    for (const char* faults : {"requests", "clipped", "overprinted"})
        EXPECT_EQ(found[faults], nlohmann::json::array()) << faults;
    EXPECT_EQ(found["offScreen"], 0);
    EXPECT_EQ(found["markup"], false);
    shown_page shown{found["drawn"], found["pictures"], found["text"], found["scriptResult"]};
    for (const char* slip : {"NaN", "undefined", "Infinity", "[object"})
        EXPECT_EQ(shown.text.find(slip), shown.text.npos) << slip;
    return shown;
}

}  // namespace rastersim::analysis_sample
