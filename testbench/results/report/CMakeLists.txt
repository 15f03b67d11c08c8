find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js 3, from libjs-chart.js")

# Every report is the same page with other data. It is put together here and compiled in as a string.
set(scripts ${CHART_JS} web/elements.js web/charts.js web/run_time.js web/run_memory.js web/run_energy.js web/run.js
            web/compare.js web/explain.js web/sweep_cost.js web/sweep_pareto.js
            web/sweep.js web/validation.js web/main.js)
set(SCRIPTS "")
foreach(script IN LISTS scripts)
  file(READ ${script} text)
  string(APPEND SCRIPTS "<script>\n${text}</script>\n")
endforeach()
file(READ web/style.css STYLE)
file(READ web/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT generated/page_text.inc CONTENT "R\"page_text(@page@)page_text\"sv" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts} web/style.css web/page.html)

rastersim_library(report rastersim_results nlohmann_json::nlohmann_json)
target_include_directories(rastersim_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_options(rastersim_report PRIVATE -O1 -Wno-overlength-strings)
