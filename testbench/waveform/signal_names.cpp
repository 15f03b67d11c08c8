#include "testbench/waveform/signal_names.h"

#include <fnmatch.h>

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "models/core/error.h"
#include "models/core/text.h"

namespace rastersim {
namespace {

/// Whether the glob matches any run of the first `levels` parts of the probe's path.
bool glob_matches(const std::string& glob, const std::vector<std::string>& path, std::size_t levels) {
    for (std::size_t first = 0; first < levels; ++first) {
        std::string run;
        for (std::size_t last = first; last < levels; ++last) {
            run += (last == first ? "" : ".") + path[last];
            if (fnmatch(glob.c_str(), run.c_str(), FNM_CASEFOLD) == 0) return true;
        }
    }
    return false;
}

std::set<const probe*> probes_matching(const std::vector<probe*>& probes, const std::string& glob) {
    std::set<const probe*> found;
    std::set<std::string> scopes;
    for (const bool with_name : {false, true}) {
        for (const probe* signal : probes) {
            const std::vector<std::string> path = signal_path(*signal);
            if (glob_matches(glob, path, path.size() - (with_name ? 0 : 1))) found.insert(signal);
            scopes.insert(signal->scope());
        }
        if (!found.empty()) return found;
    }
    throw input_error(
        std::format("--vcd-scope '{}' matches nothing; the scopes are {}", glob, join(scopes, ", ")));
}

}  // namespace

std::vector<std::string> signal_path(const probe& signal) {
    std::vector<std::string> path = split(signal.scope(), '.');
    path.push_back(signal.name());
    for (std::string& part : path)
        std::replace_if(part.begin(), part.end(), [](unsigned char c) { return !std::isalnum(c); }, '_');
    return path;
}

std::string block_name(const probe& signal) {
    return signal_path(signal).rbegin()[1];
}

bool is_queue_level(const probe& signal) {
    return signal.name().ends_with("_level");
}

bool is_raster_engine(const probe& signal) {
    return block_name(signal).starts_with("raster");
}

std::vector<probe*> select_probes(const std::vector<probe*>& probes, const std::vector<std::string>& globs) {
    std::set<const probe*> chosen;
    for (const std::string& glob : globs) chosen.merge(probes_matching(probes, glob));

    // Scopes keep the order in which they were built, which follows the pipeline.
    std::map<std::string, std::size_t> first_seen;
    std::map<const probe*, std::vector<std::size_t>> indices;
    std::vector<probe*> selected;
    for (probe* signal : probes) {
        if (!globs.empty() && !chosen.count(signal)) continue;
        std::string scope;
        for (const std::string& part : split(signal->scope(), '.'))
            indices[signal].push_back(
                first_seen.emplace(scope += part + ".", first_seen.size()).first->second);
        selected.push_back(signal);
    }
    std::stable_sort(selected.begin(), selected.end(),
                     [&](const probe* a, const probe* b) { return indices[a] < indices[b]; });
    return selected;
}

}  // namespace rastersim
